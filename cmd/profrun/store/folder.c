#include "store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "store/run.h"

#define STAGE ".profrun"
#define JOURNAL ".journal"
#define WORKSPACE_NOTE ".workspace"
enum { LARGEST_JOURNAL = 256 << 20 };

typedef struct {
    Name name;
    uint64_t uses;
} Taken;

/* Some network file systems have no locks. A run must still work there. Returns -1 if it is held. */
static int lock_folder(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(fd);
        errno = EWOULDBLOCK;
        return -1;
    }
    return fd;
}

static bool is_real_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void own(Arena *arena, Table *owned, const char *name)
{
    if (*name && *name != '.' && !strchr(name, '/'))
        table_add(arena, owned, &(Name){intern(name)});
}

/* What profrun wrote in a folder: by its run.json, and by the journal of a run that did not finish. */
static bool find_owned(Arena *arena, const char *path, Table *owned, Error *error)
{
    *owned = TABLE(Name, Name);
    Text journal;
    if (is_real_folder(path_join(arena, path, STAGE)) &&
        read_file(arena, format(arena, "%s/" STAGE "/" JOURNAL, path), LARGEST_JOURNAL, &journal, error))
        for (const char *name = journal.data; name < journal.data + journal.length; name += strlen(name) + 1)
            own(arena, owned, name);
    const char *record_path = path_join(arena, path, RUN_RECORD);
    if (!path_taken(record_path))
        return true;
    json_t *record = json_read_stored(record_path, RUN_FORMAT, error);
    bool is_ours = json_is_object(json_object_get(record, "regions"));
    Strings names = record_files(arena, record);
    EACH (name, names)
        own(arena, owned, *name);
    json_decref(record);
    return is_ours || FAIL(error, "%s is in the way, and profrun will not replace it: %s", record_path,
                           record ? "it is not a run's" : error->message);
}

static bool write_journal(const RunFolder *folder, const char *name, Error *error)
{
    SCRATCH(arena);
    int fd =
        open(path_join(&arena, folder->stage, JOURNAL), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    bool ok = fd >= 0 && write(fd, name, strlen(name) + 1) == (ssize_t)strlen(name) + 1;
    int cause = errno;
    if (fd >= 0)
        close(fd);
    return ok ||
           FAIL(error, "cannot write in %s: %s", folder->path, cause == ENOSPC ? "the disk is full" : strerror(cause));
}

static void clear_stage(const char *stage)
{
    SCRATCH(arena);
    Strings names = list_folder(&arena, stage);
    EACH (name, names)
        if (!equal(*name, JOURNAL))
            remove_tree(path_join(&arena, stage, *name));
}

bool run_folder_open(Arena *arena, RunFolder *folder, const Profile *profile, const char *path, Error *error)
{
    *folder = (RunFolder){arena,
                          profile,
                          path,
                          .command = "",
                          .lock = -1,
                          .is_new = !path || !path_taken(path),
                          .taken = TABLE(Name, Taken)};
    if (!path)
        folder->path = series_new_folder(arena, folder->series = series_path(arena, profile), error);
    if (!folder->path || !make_folders(folder->path, error))
        return false;
    if ((folder->lock = lock_folder(folder->path)) < 0)
        return errno == EWOULDBLOCK ? FAIL(error, "another run is writing to %s", folder->path)
                                    : FAIL(error, "cannot use %s: %s", folder->path, strerror(errno));
    if (!find_owned(arena, folder->path, &folder->owned, error))
        return false;
    const char *stage = path_join(arena, folder->path, STAGE);
    if (mkdir(stage, 0700) != 0 && !is_real_folder(stage))
        return FAIL(error, "cannot make %s: %s", stage, strerror(errno));
    folder->stage = stage;
    clear_stage(stage);
    return true;
}

static bool check_free(const RunFolder *folder, const char *name, Error *error)
{
    SCRATCH(arena);
    const char *path = path_join(&arena, folder->path, name);
    return !path_taken(path) || table_get(&folder->owned, &(Name){intern(name)}) ||
           FAIL(error, "%s is in the way, and profrun did not write it; move it, or choose another folder", path);
}

static const char *file_name(Arena *arena, const RunFolder *folder, const char *region, const char *label)
{
    enum { LONGEST_STEM = 140 };
    const char *name =
        replaced(arena, folder->profile->output_name.text, "{profile}", safe_file_name(arena, folder->profile->name));
    name = replaced(arena, name, "{region}", safe_file_name(arena, region));
    name = strlen(name) > LONGEST_STEM ? safe_file_name(arena, name) : name;
    return label ? format(arena, "%s.%s", name, safe_file_name(arena, label)) : name;
}

bool run_folder_check_name(const RunFolder *folder, const char *region, Error *error)
{
    SCRATCH(arena);
    return check_free(folder, file_name(&arena, folder, region, NULL), error);
}

bool run_folder_announce(const RunFolder *folder, const char *workspace, Error *error)
{
    const char *note = path_join(folder->arena, folder->stage, WORKSPACE_NOTE);
    unlink(note);
    return symlink(workspace, note) == 0 || errno == EPERM || errno == EOPNOTSUPP ||
           FAIL(error, "cannot write in %s: %s", folder->path, strerror(errno));
}

const char *run_folder_workspace(Arena *arena, const char *path)
{
    return path_real(arena, format(arena, "%s/" STAGE "/" WORKSPACE_NOTE, path));
}

/* Two names may be the same once they are made safe, and a label may come again. */
static const char *claim(RunFolder *folder, const char *region, const char *wanted)
{
    SCRATCH(arena);
    Name name = intern(wanted);
    while (table_get(&folder->taken, &name) || equal(name, RUN_RECORD)) {
        Taken *first = table_put(folder->arena, &folder->taken, &(Name){intern(wanted)});
        name = intern(format(&arena, "%s.%llu", wanted, (unsigned long long)++first->uses + 1));
    }
    table_add(folder->arena, &folder->taken, &name);
    PUSH(folder->arena, folder->files, (StoredFile){region, name});
    return name;
}

static void remove_owned(const char *path, const Table *owned)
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
    Error ignored;
    const char *stage = path_join(&arena, path, STAGE);
    bool is_run = is_real_folder(path) && (is_file(path_join(&arena, path, RUN_RECORD)) || is_real_folder(stage));
    int lock = is_run ? lock_folder(path) : -1;
    if (lock < 0)
        return;
    if (find_owned(&arena, path, &owned, &ignored) && !run_folder_workspace(&arena, path)) {
        remove_owned(path, &owned);
        if (is_real_folder(stage))
            remove_tree(stage);
        rmdir(path);
    }
    close(lock);
}

static bool remove_earlier_run(RunFolder *folder, Error *error)
{
    if (folder->has_published)
        return true;
    EACH_ROW (const Name, name, folder->owned)
        if (!write_journal(folder, *name, error))
            return false;
    remove_owned(folder->path, &folder->owned);
    folder->has_published = true;
    return true;
}

bool run_folder_claim(RunFolder *folder, const char *name, Error *error)
{
    return check_free(folder, name, error) && remove_earlier_run(folder, error) && write_journal(folder, name, error);
}

static bool publish(RunFolder *folder, const char *name, Error *error)
{
    SCRATCH(arena);
    const char *staged = path_join(&arena, folder->stage, name), *path = path_join(&arena, folder->path, name);
    if (!path_taken(staged))
        return true;
    return run_folder_claim(folder, name, error) &&
           (rename(staged, path) == 0 || FAIL(error, "cannot write %s: %s", path, strerror(errno)));
}

const char *run_folder_add_costs(RunFolder *folder, const char *region, const char *label, const Costs *costs,
                                 Count calls, bool at_once, Error *error)
{
    SCRATCH(arena);
    const char *name = claim(folder, region, file_name(&arena, folder, region, label));
    if (!label) { /* a region's own file is listed first */
        StoredFile own_file = folder->files.items[folder->files.count - 1];
        memmove(folder->files.items + 1, folder->files.items, (folder->files.count - 1) * sizeof own_file);
        folder->files.items[0] = own_file;
    }
    NewFile file;
    if (!new_file_open(&arena, &file, path_join(&arena, folder->stage, name), error))
        return NULL;
    costs_write(costs, &(Heading){folder->command, region, calls}, file.stream);
    if (!new_file_commit(&file, error) || (at_once && !publish(folder, name, error)))
        return NULL;
    return path_join(folder->arena, folder->path, name);
}

static bool copy_tree(const char *from, const char *to, Error *error)
{
    SCRATCH(arena);
    if (!is_folder(from))
        return !is_file(from) || copy_file(from, to, error);
    Strings names = list_folder(&arena, from);
    if (!make_folders(to, error))
        return false;
    EACH (name, names)
        if (!copy_tree(path_join(&arena, from, *name), path_join(&arena, to, *name), error))
            return false;
    return true;
}

const char *run_folder_add_copy(RunFolder *folder, const char *source, const char *name, Error *error)
{
    name = claim(folder, NULL, name);
    return copy_tree(source, path_join(folder->arena, folder->stage, name), error)
               ? path_join(folder->arena, folder->path, name)
               : NULL;
}

Strings run_folder_files_of(const RunFolder *folder, const char *region)
{
    Strings names = {0};
    EACH (file, folder->files)
        if (region && file->region ? equal(file->region, region) : region == file->region)
            PUSH(folder->arena, names, file->name);
    return names;
}

bool run_folder_commit(RunFolder *folder, const json_t *record, Error *error)
{
    Arena *arena = folder->arena;
    const char *staged = path_join(arena, folder->stage, RUN_RECORD);
    if (record && !json_write_file(record, staged, 0, error))
        return false;
    EACH (file, folder->files)
        if (path_taken(path_join(arena, folder->stage, file->name)) && !check_free(folder, file->name, error))
            return false;
    if (!remove_earlier_run(folder, error))
        return false;
    EACH (file, folder->files)
        if (!publish(folder, file->name, error))
            return false;
    if (!record)
        return true;
    if (rename(staged, path_join(arena, folder->path, RUN_RECORD)) != 0)
        return FAIL(error, "cannot write %s/" RUN_RECORD ": %s", folder->path, strerror(errno));
    remove_tree(folder->stage);
    folder->stage = NULL;
    if (folder->series)
        series_update(folder);
    return true;
}

void run_folder_close(RunFolder *folder)
{
    if (folder->stage) {
        clear_stage(folder->stage);
        rmdir(folder->stage);
    }
    if (folder->is_new && folder->path)
        rmdir(folder->path);
    if (folder->lock >= 0)
        close(folder->lock);
    folder->lock = -1;
    folder->stage = NULL;
}
