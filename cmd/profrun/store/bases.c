#include "store/bases.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "store/ownership.h"
#include "store/series.h"

enum { BASES_KEPT = 20 };

static const char *root_of(Arena *arena, const Profile *profile)
{
    return path_join(arena, series_path(arena, profile), "bases");
}

const char *bases_latest(Arena *arena, const Profile *profile)
{
    return path_join(arena, root_of(arena, profile), "latest");
}

void bases_begin(const Profile *profile)
{
    SCRATCH(arena);
    unlink(bases_latest(&arena, profile));
}

static bool add_file(Arena *arena, const char *folder, const char *name, const char *text, Error *error)
{
    const char *path = path_join(arena, folder, name);
    NewFile file;
    if (path_taken(path))
        return true;
    if (!new_file_open(arena, &file, path, error))
        return false;
    fputs(text, file.stream);
    return new_file_commit(&file, error);
}

/* All bases share one lock file, and each locks the byte at the hash of its name. A failure to lock is ignored, because
 * some network file systems have no locks. */
static void wait_for_turn(const char *path, const char *folder, void (*say)(const char *message))
{
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    struct flock lock = {.l_type = F_WRLCK, .l_start = (off_t)(hash_bytes(folder, strlen(folder)) >> 33), .l_len = 1};
    if (fcntl(fd, F_OFD_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES))
        return;
    if (say)
        say("waiting for another run that uses the same kept results");
    while (fcntl(fd, F_OFD_SETLKW, &lock) != 0 && errno == EINTR)
        continue;
}

/* CACHEDIR.TAG tells backup tools to skip the folder. It also makes profrun link to the folder, instead of copying it,
 * when it makes a private copy of the work tree. */
static const char *take_folder(Arena *arena, const char *root, const char *name, void (*say)(const char *message),
                               Error *error)
{
    root = path_absolute(arena, root);
    if (!make_folders(root, error) || !add_file(arena, root, ".gitignore", "*\n", error) ||
        !add_file(arena, root, "CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n", error))
        return NULL;
    wait_for_turn(path_join(arena, root, ".locks"), name, say);
    return path_join(arena, root, name);
}

const char *bases_take(Arena *arena, const Profile *profile, const char *commit, uint64_t key,
                       void (*say)(const char *message), Error *error)
{
    return take_folder(arena, root_of(arena, profile), format(arena, "%s-%016" PRIx64, commit, key), say, error);
}

const char *history_take(Arena *arena, const Profile *profile, uint64_t key, void (*say)(const char *message),
                         Error *error)
{
    const char *folder = take_folder(arena, path_join(arena, series_path(arena, profile), "history"),
                                     format(arena, "%016" PRIx64, key), say, error);
    return folder && make_folders(folder, error) ? folder : NULL;
}

bool history_has_only_others(const char *folder)
{
    SCRATCH(arena);
    const char *root = path_folder(&arena, folder);
    Strings names = list_folder(&arena, folder).count ? (Strings){0} : list_folder(&arena, root);
    EACH (name, names)
        if (list_folder(&arena, path_join(&arena, root, *name)).count)
            return true;
    return false;
}

typedef struct {
    const char *path;
    time_t used;
} Kept;

static int compare_uses(const void *a, const void *b)
{
    return ORDER(((const Kept *)b)->used, ((const Kept *)a)->used);
}

void bases_use(const char *folder)
{
    SCRATCH(arena);
    const char *root = path_folder(&arena, folder);
    utimensat(AT_FDCWD, folder, NULL, 0);
    series_update(root, folder, 0, false);
    Strings names = list_folder(&arena, root);
    VECTOR(Kept) others = {0};
    EACH (name, names) {
        const char *path = path_join(&arena, root, *name);
        struct stat status;
        if (!equal(path, folder) && lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            PUSH(&arena, others, (Kept){path, status.st_mtime});
    }
    SORT(others, compare_uses);
    for (size_t i = BASES_KEPT - 1; i < others.count; i++)
        run_folder_remove(others.items[i].path);
}
