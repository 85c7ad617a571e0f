#include "store/ownership.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "store/record_json.h"

enum { MAX_JOURNAL_SIZE = 256 << 20 };

/* Some network file systems have no locks. A run must still work there. */
int lock_folder(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(fd);
        errno = EWOULDBLOCK;
        return -1;
    }
    return fd;
}

bool is_real_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool holds_run(const char *path, bool is_cut_short)
{
    SCRATCH(arena);
    Record record;
    Error ignored;
    return record_read(&arena, path_join(&arena, path, RUN_RECORD), &record, &ignored) &&
           ending_is_cut_short(record.ending) == is_cut_short;
}

static void own(Arena *arena, Table *owned, const char *name)
{
    if (*name && *name != '.' && !strchr(name, '/'))
        table_add(arena, owned, &(Name){intern(name)});
}

bool find_owned(Arena *arena, const char *path, Table *owned, const Record **found, Error *error)
{
    *owned = TABLE(Name, Name);
    *found = NULL;
    Text journal;
    if (is_real_folder(path_join(arena, path, STAGE)) &&
        read_file(arena, format(arena, "%s/" STAGE "/" JOURNAL, path), MAX_JOURNAL_SIZE, &journal, error))
        for (const char *name = journal.data; name < journal.data + journal.length; name += strlen(name) + 1)
            own(arena, owned, name);
    const char *record_path = path_join(arena, path, RUN_RECORD);
    if (!path_taken(record_path))
        return true;
    Record *record = NEW(arena, Record, 1);
    if (!record_read(arena, record_path, record, error))
        return FAIL(error, "%s is in the way, and profrun will not replace it: %s", record_path, error->message);
    *found = record;
    Strings names = record_files(arena, record);
    EACH (name, names)
        own(arena, owned, *name);
    if (holds_run(path_join(arena, path, CUT_SHORT), true))
        own(arena, owned, CUT_SHORT);
    return true;
}

const char *run_folder_workspace(Arena *arena, const char *path)
{
    return path_real(arena, format(arena, "%s/" STAGE "/" WORKSPACE_NOTE, path));
}

void remove_owned(const char *path, const Table *owned)
{
    SCRATCH(arena);
    unlink(path_join(&arena, path, RUN_RECORD));
    EACH_ROW (const Name, name, *owned) {
        const char *file = path_join(&arena, path, *name);
        if (!is_real_folder(file))
            unlink(file);
        else if (ends_with(*name, ".data")) /* an engine's raw output */
            remove_tree(file);
        else
            run_folder_remove(file);
    }
}

void run_folder_remove(const char *path)
{
    SCRATCH(arena);
    Table owned;
    const Record *record;
    Error ignored;
    const char *stage = path_join(&arena, path, STAGE);
    bool is_run = is_real_folder(path) && (is_file(path_join(&arena, path, RUN_RECORD)) || is_real_folder(stage));
    int lock = is_run ? lock_folder(path) : -1;
    if (lock < 0)
        return;
    if (find_owned(&arena, path, &owned, &record, &ignored) && !run_folder_workspace(&arena, path)) {
        remove_owned(path, &owned);
        if (is_real_folder(stage))
            remove_tree(stage);
        rmdir(path);
    }
    close(lock);
}
