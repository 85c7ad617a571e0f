#include "run/against/work_files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run/against/file_kinds.h"
#include "store/ownership.h"

/* An untracked file or folder above MAX_COPIED_SIZE is linked instead of copied. Each file counts as at least
 * LEAST_FILE_SIZE, which bounds the number of files too. */
enum { MAX_COPIED_SIZE = 64 << 20, LEAST_FILE_SIZE = 32 << 10, BLOCK_SIZE = 1 << 30 };

static bool copy_content(const char *from, const char *to, const struct stat *status, bool keeps_time)
{
    int source = open(from, O_RDONLY | O_CLOEXEC),
        target = source < 0 ? -1 : open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status->st_mode & ACCESSPERMS);
    ssize_t length = -1;
    while (target >= 0 && (length = sendfile(target, source, NULL, BLOCK_SIZE)) > 0)
        continue;
    if (length == 0 && keeps_time)
        futimens(target, (const struct timespec[]){status->st_atim, status->st_mtim});
    int cause = errno;
    if (source >= 0)
        close(source);
    if (target >= 0)
        close(target);
    errno = cause;
    return length == 0;
}

static bool is_left_by_build(const char *path)
{
    return is_compiled(path) || equal(path_base(path), "CMakeCache.txt") || strstr(path, "/__pycache__");
}

/* Subtracts the size of a file or folder from `room`, and says whether it fits. A tool's own folder never fits. */
static bool fits(const char *path, off_t *room)
{
    SCRATCH(arena);
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    *room -= MAX(status.st_size, LEAST_FILE_SIZE);
    Strings names = S_ISDIR(status.st_mode) ? list_folder(&arena, path) : (Strings){0};
    if (names.count && is_folder_of_tool(path))
        return false;
    EACH (name, names)
        if (*room < 0 || !fits(path_join(&arena, path, *name), room))
            return false;
    return *room >= 0;
}

static bool copy_entry(const char *from, const char *to, bool is_tracked, Error *error);

static bool copy_untracked_folder(const char *from, const char *to, Error *error)
{
    SCRATCH(arena);
    Strings names = list_folder(&arena, from);
    if (!make_folders(to, error))
        return false;
    EACH (name, names) {
        const char *path = path_join(&arena, from, *name);
        if (!is_left_by_build(path) && !copy_entry(path, path_join(&arena, to, *name), false, error))
            return false;
    }
    return true;
}

/* A tracked file gets a new time, so that it is newer than any object file and the build compiles it. An untracked file
 * keeps its time, so that the build regenerates it if it has a rule for it. */
static bool copy_entry(const char *from, const char *to, bool is_tracked, Error *error)
{
    SCRATCH(arena);
    struct stat status;
    char target[PATH_MAX] = "";
    if (lstat(from, &status) != 0 || path_taken(to) || (!is_tracked && access(from, R_OK) != 0))
        return true;
    if (!make_folders(path_folder(&arena, to), error))
        return false;
    bool ok = true;
    if (S_ISLNK(status.st_mode))
        ok = readlink(from, target, sizeof target - 1) > 0 && symlink(target, to) == 0;
    else if (!is_tracked && !fits(from, &(off_t){MAX_COPIED_SIZE}))
        ok = symlink(from, to) == 0;
    else if (!is_tracked && S_ISDIR(status.st_mode))
        return copy_untracked_folder(from, to, error);
    else if (S_ISREG(status.st_mode))
        ok = copy_content(from, to, &status, !is_tracked);
    return ok || !path_taken(from) || FAIL(error, "cannot copy %s: %s", from, strerror(errno));
}

typedef struct {
    Arena arena;
    const char *top;
    const char *folder, *of_tool; /* the last folder that was looked up, and the answer for it */
} Folders;

/* The outermost tool's folder that holds the file, relative to the top; or NULL. */
static const char *folder_of_tool(Folders *folders, const char *file)
{
    size_t length = (size_t)(path_base(file) - file);
    if (folders->folder && strlen(folders->folder) == length && starts_with(file, folders->folder))
        return folders->of_tool;
    folders->folder = copy_bytes(&folders->arena, file, length);
    folders->of_tool = NULL;
    for (const char *slash = file; !folders->of_tool && (slash = strchr(slash, '/')); slash++) {
        const char *above = copy_bytes(&folders->arena, file, (size_t)(slash - file));
        folders->of_tool = is_folder_of_tool(path_join(&folders->arena, folders->top, above)) ? above : NULL;
    }
    return folders->of_tool;
}

static bool copy_repository(const Repository *repository, const char *folder, Error *error);

static bool copy_files(const Repository *repository, const char *folder, FileKind kind, Error *error)
{
    Strings files;
    Folders folders = {.top = repository->top};
    bool ok = repository_list(repository, kind, &files, error);
    for (size_t i = 0; ok && i < files.count; i++) {
        SCRATCH(arena);
        Repository inner;
        const char *from = path_join(&arena, repository->top, files.items[i]),
                   *to = path_join(&arena, folder, files.items[i]);
        if (kind == FILES_UNTRACKED && (folder_of_tool(&folders, files.items[i]) || is_left_by_build(from)))
            continue;
        ok = is_real_folder(from) && repository_inside(repository, files.items[i], &inner)
                 ? copy_repository(&inner, to, error)
                 : copy_entry(from, to, kind == FILES_TRACKED, error);
    }
    arena_release(&folders.arena);
    return ok;
}

static bool copy_repository(const Repository *repository, const char *folder, Error *error)
{
    return repository_without_files(repository, "HEAD", folder, error) &&
           copy_files(repository, folder, FILES_TRACKED, error) &&
           copy_files(repository, folder, FILES_UNTRACKED, error);
}

bool copy_work_tree(const PrivateTree *tree, Error *error)
{
    return copy_repository(tree->repository, tree->top, error);
}

static bool add_missing_files(const PrivateTree *tree, FileKind kind, Error *error)
{
    const Repository *repository = tree->repository;
    Strings files;
    Folders folders = {.top = repository->top};
    bool ok = repository_list(repository, kind, &files, error);
    for (size_t i = 0; ok && i < files.count; i++) {
        SCRATCH(arena);
        const char *of_tool = folder_of_tool(&folders, files.items[i]),
                   *file = of_tool ? of_tool : path_normal(&arena, files.items[i]),
                   *from = path_join(&arena, repository->top, file);
        ok = is_left_by_build(from) || copy_entry(from, path_join(&arena, tree->top, file), false, error);
    }
    arena_release(&folders.arena);
    return ok;
}

bool add_untracked(const PrivateTree *tree, Error *error)
{
    return add_missing_files(tree, FILES_UNTRACKED, error) && add_missing_files(tree, FILES_IGNORED, error);
}

bool copy_work_file(const PrivateTree *tree, const char *file, const char *place, Error *error)
{
    SCRATCH(arena);
    const char *own = path_join(&arena, tree->top, place), *folder = path_real(&arena, path_folder(&arena, own));
    /* A linked folder may lead back into the user's tree, which must not be changed. */
    if (folder && !path_below(folder, tree->top))
        return true;
    unlink(own);
    return copy_entry(path_join(&arena, tree->repository->top, file), own, true, error);
}
