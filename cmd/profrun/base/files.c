#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8, MAX_SAFE_NAME_LENGTH = 100, COPY_BUFFER = 64 * 1024, MAX_LINKS = 40 };

const char *path_join(Arena *arena, const char *folder, const char *path)
{
    if (*path == '/')
        return path;
    return format(arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", path);
}

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : copy_bytes(arena, path, (size_t)(slash - path));
}

const char *path_absolute(Arena *arena, const char *path)
{
    char here[PATH_MAX];
    return getcwd(here, sizeof here) ? path_join(arena, here, path) : path;
}

const char *path_normal(Arena *arena, const char *path)
{
    Strings components = split(arena, path, '/'), kept = {0};
    EACH (component, components) {
        if (equal(*component, "..") && kept.count && !equal(kept.items[kept.count - 1], ".."))
            kept.count--;
        else if (**component && !equal(*component, "."))
            PUSH(arena, kept, *component);
    }
    return format(arena, "%s%s", *path == '/' ? "/" : "", join(arena, kept, "/"));
}

const char *path_real(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? copy(arena, real) : NULL;
}

const char *safe_file_name(Arena *arena, const char *text)
{
    size_t length = MIN(strlen(text), MAX_SAFE_NAME_LENGTH);
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        length--;
    char *name = copy_bytes(arena, text, length);
    for (char *byte = name; *byte; byte++)
        if (!is_word(*byte) && (byte == name || !strchr(".+-", *byte)))
            *byte = '_';
    return *name ? name : "_";
}

const char *path_below(const char *path, const char *folder)
{
    const char *rest = after(path, folder);
    if (!rest || !*rest || ends_with(folder, "/"))
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

bool path_stays_inside(const char *path)
{
    return *path && *path != '/' && !equal(path, "..") && !starts_with(path, "../") && !strstr(path, "/../") &&
           !ends_with(path, "/..");
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int64_t time_modified(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec : 0;
}

const char *path_in_original(Arena *arena, TreeCopy copied, const char *path)
{
    const char *rest = copied.path ? path_below(path, copied.path) : NULL;
    return !rest ? path : *rest ? path_join(arena, copied.original, rest) : copied.original;
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool path_taken(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool make_folders(const char *path, Error *error)
{
    SCRATCH(arena);
    if (is_folder(path))
        return true;
    const char *parent = path_folder(&arena, path);
    if (!equal(parent, path) && !make_folders(parent, error))
        return false;
    if (mkdir(path, 0777) == 0)
        return true;
    int cause = errno;
    return is_folder(path) || FAIL(error, "cannot make the folder %s: %s", path, strerror(cause));
}

Strings list_folder(Arena *arena, const char *path)
{
    Strings names = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!equal(entry->d_name, ".") && !equal(entry->d_name, ".."))
            PUSH(arena, names, copy(arena, entry->d_name));
    closedir(folder);
    SORT(names, compare_strings);
    return names;
}

static int make_accessible(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)walk;
    if ((kind == FTW_D || kind == FTW_DNR) && (status->st_mode & S_IRWXU) != S_IRWXU && chmod(path, S_IRWXU) == 0 &&
        kind == FTW_DNR)
        nftw(path, make_accessible, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT);
    return 0;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    for (int tries = 0; tries < 2 && path_taken(path); tries++) {
        if (tries)
            nftw(path, make_accessible, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT);
        nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    }
}

bool read_file(Arena *arena, const char *path, size_t limit, Text *content, Error *error)
{
    *content = (Text){.arena = arena};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FAIL(error, "cannot read %s: %s", path, strerror(errno));
    char buffer[COPY_BUFFER];
    ssize_t length = 0;
    while (content->length <= limit && (length = read(fd, buffer, sizeof buffer)) > 0)
        text_add_bytes(content, buffer, (size_t)length);
    int cause = errno;
    close(fd);
    text_string(content);
    if (length < 0)
        return FAIL(error, "cannot read %s: %s", path, strerror(cause));
    return content->length <= limit || FAIL(error, "%s is too large: the limit is %zu MiB", path, limit >> 20);
}

/* Copies `source` to `into`, unless that is NULL, and closes `source`. Returns false after a read error. */
static bool copy_stream(FILE *source, FILE *into)
{
    char buffer[COPY_BUFFER];
    for (size_t length; into && (length = fread(buffer, 1, sizeof buffer, source)) > 0;)
        fwrite(buffer, 1, length, into);
    bool whole = !ferror(source);
    fclose(source);
    return whole;
}

const char *file_beginning(Arena *arena, const char *path)
{
    char block[64] = "";
    FILE *file = is_file(path) ? fopen(path, "re") : NULL;
    size_t length = file ? fread(block, 1, sizeof block, file) : 0;
    if (file)
        fclose(file);
    return copy_bytes(arena, block, length);
}

bool append_file(const char *from, const char *to, Error *error)
{
    FILE *source = fopen(from, "rbe");
    if (!source)
        return FAIL(error, "cannot read %s: %s", from, strerror(errno));
    FILE *into = fopen(to, "abe");
    bool ok = copy_stream(source, into) && into && !ferror(into);
    return (into && fclose(into) == 0 && ok) || FAIL(error, "cannot write %s: %s", to, strerror(errno));
}

bool copy_file(const char *from, const char *to, Error *error)
{
    SCRATCH(arena);
    FILE *source = fopen(from, "rbe");
    if (!source)
        return FAIL(error, "cannot read %s: %s", from, strerror(errno));
    NewFile file;
    bool opened = new_file_open(&arena, &file, to, error), whole = copy_stream(source, opened ? file.stream : NULL);
    return opened && new_file_commit(&file, error) && (whole || FAIL(error, "cannot read all of %s", from));
}

/* The path at the end of a chain of links. The file need not exist yet. */
static const char *link_target(Arena *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t length;
    for (int links = 0; links < MAX_LINKS && (length = readlink(path, target, sizeof target)) > 0; links++)
        path = path_join(arena, path_folder(arena, path), copy_bytes(arena, target, (size_t)length));
    return path;
}

int lock_for_update(const char *path)
{
    SCRATCH(arena);
    int fd = open(path_folder(&arena, link_target(&arena, path)), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (fd >= 0 && flock(fd, LOCK_EX) != 0 && errno == EINTR)
        continue;
    return fd;
}

bool new_file_open(Arena *arena, NewFile *file, const char *path, Error *error)
{
    *file = (NewFile){.path = link_target(arena, path)};
    file->draft = format(arena, "%s/.profrun-XXXXXX", path_folder(arena, file->path));
    int fd = mkostemp(file->draft, O_CLOEXEC);
    file->stream = fd < 0 ? NULL : fdopen(fd, "w");
    return file->stream || FAIL(error, "cannot write %s: %s", path, strerror(errno));
}

static void take_over_permissions(const NewFile *file)
{
    int fd = fileno(file->stream);
    struct stat replaced;
    mode_t mask = umask(0);
    umask(mask);
    if (stat(file->path, &replaced) != 0) {
        fchmod(fd, 0666 & ~mask);
        return;
    }
    /* Only root can keep another user's ownership, and only a member of a group can keep that group. */
    if (fchown(fd, replaced.st_uid, replaced.st_gid) != 0 && fchown(fd, (uid_t)-1, replaced.st_gid) != 0)
        errno = 0;
    fchmod(fd, replaced.st_mode & 0777);
}

bool new_file_commit(NewFile *file, Error *error)
{
    take_over_permissions(file);
    bool written = fflush(file->stream) == 0 && !ferror(file->stream);
    if (fclose(file->stream) == 0 && written && rename(file->draft, file->path) == 0)
        return true;
    int cause = errno;
    unlink(file->draft);
    return FAIL(error, "cannot write %s: %s", file->path, cause == ENOSPC ? "the disk is full" : strerror(cause));
}

const char *own_file(Arena *arena, const char *built, const char *installed)
{
    const char *self = path_real(arena, "/proc/self/exe");
    if (!self)
        return NULL;
    const char *folder = path_folder(arena, self);
    const char *found = path_real(arena, format(arena, "%s/../%s", folder, installed));
    return found ? found : path_real(arena, path_join(arena, folder, built));
}
