#include "store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/unicode.h"
#include "format/writer.h"
#include "store/ownership.h"
#include "store/record_json.h"
#include "store/series.h"
#include "store/views.h"

typedef struct {
    Name name;
    uint64_t uses;
} Taken;

typedef struct {
    Name region; /* NULL for the engine's files */
    Strings names;
} FilesOfRegion;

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
                          .taken = TABLE(Name, Taken),
                          .by_region = TABLE(Name, FilesOfRegion)};
    if (!path)
        folder->path = series_new_folder(arena, folder->series = series_path(arena, profile), error);
    if (!folder->path || !make_folders(folder->path, error))
        return false;
    if ((folder->lock = lock_folder(folder->path)) < 0)
        return errno == EWOULDBLOCK ? FAIL(error, "another run is writing to %s", folder->path)
                                    : FAIL(error, "cannot use %s: %s", folder->path, strerror(errno));
    if (!find_owned(arena, folder->path, &folder->owned, &folder->earlier, error))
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

/* run.json must be able to hold the name exactly. */
static const char *name_component(Arena *arena, const char *text)
{
    return safe_file_name(arena, as_utf8(arena, text));
}

static const char *file_name(Arena *arena, const RunFolder *folder, const char *region, const char *label)
{
    enum { MAX_STEM_LENGTH = 140 };
    const char *name =
        replaced(arena, folder->profile->output_name.text, "{profile}", name_component(arena, folder->profile->name));
    name = replaced(arena, name, "{region}", name_component(arena, region));
    name = strlen(name) > MAX_STEM_LENGTH ? safe_file_name(arena, name) : name;
    return label ? format(arena, "%s.%s", name, name_component(arena, label)) : name;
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

/* Reserves a unique file name, adding a number if needed: two names can collide once they are made safe, and a label
 * can be used twice. A region's main file is listed first. */
static const char *claim(RunFolder *folder, const char *region, const char *wanted, bool is_own)
{
    SCRATCH(arena);
    Name name = intern(wanted);
    while (table_get(&folder->taken, &name) || equal(name, RUN_RECORD) || equal(name, CUT_SHORT)) {
        Taken *first = table_put(folder->arena, &folder->taken, &(Name){intern(wanted)});
        name = intern(format(&arena, "%s.%llu", wanted, (unsigned long long)++first->uses + 1));
    }
    table_add(folder->arena, &folder->taken, &name);
    PUSH(folder->arena, folder->files, name);
    FilesOfRegion *files = table_put(folder->arena, &folder->by_region, &(Name){region ? intern(region) : NULL});
    PUSH(folder->arena, files->names, name);
    if (is_own) {
        memmove(files->names.items + 1, files->names.items, (files->names.count - 1) * sizeof name);
        files->names.items[0] = name;
    }
    return name;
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

static bool take_name(RunFolder *folder, const char *name, Error *error)
{
    return check_free(folder, name, error) && remove_earlier_run(folder, error) && write_journal(folder, name, error);
}

static bool holds_whole_run(const RunFolder *folder)
{
    return folder->earlier && !folder->has_published && !ending_is_cut_short(folder->earlier->ending);
}

const char *run_folder_add_folder(RunFolder *folder, const char *name, Error *error)
{
    if (!holds_whole_run(folder))
        return take_name(folder, name, error) ? path_join(folder->arena, folder->path, name) : NULL;
    return check_free(folder, name, error) ? path_join(folder->arena, folder->stage, claim(folder, NULL, name, false))
                                           : NULL;
}

static bool publish(RunFolder *folder, const char *name, Error *error)
{
    SCRATCH(arena);
    const char *staged = path_join(&arena, folder->stage, name), *path = path_join(&arena, folder->path, name);
    if (!path_taken(staged))
        return true;
    return take_name(folder, name, error) &&
           (rename(staged, path) == 0 || FAIL(error, "cannot write %s: %s", path, strerror(errno)));
}

const char *run_folder_add_costs(RunFolder *folder, const char *region, const char *label, const Costs *costs,
                                 Count calls, bool at_once, Error *error)
{
    SCRATCH(arena);
    const char *name = claim(folder, region, file_name(&arena, folder, region, label), !label);
    NewFile file;
    if (!new_file_open(&arena, &file, path_join(&arena, folder->stage, name), error))
        return NULL;
    costs_write(costs, &(Heading){folder->command, region, calls, folder->profile->copy}, file.stream);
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
    name = claim(folder, NULL, name, false);
    return copy_tree(source, path_join(folder->arena, folder->stage, name), error)
               ? path_join(folder->arena, folder->path, name)
               : NULL;
}

bool run_folder_take(RunFolder *folder, const char *region, const char *source, bool is_own, Error *error)
{
    SCRATCH(arena);
    const char *name =
        claim(folder, region, is_own ? file_name(&arena, folder, region, NULL) : path_base(source), is_own);
    const char *staged = path_join(&arena, folder->stage, name);
    if (!path_below(source, folder->stage))
        return copy_file(source, staged, error);
    return rename(source, staged) == 0 || FAIL(error, "cannot write in %s: %s", folder->path, strerror(errno));
}

bool run_folder_append(RunFolder *folder, const char *source, const char *name, Error *error)
{
    SCRATCH(arena);
    if (!table_get(&folder->taken, &(Name){intern(name)}))
        claim(folder, NULL, name, false);
    return append_file(source, path_join(&arena, folder->stage, name), error);
}

Strings run_folder_files_of(const RunFolder *folder, const char *region)
{
    const FilesOfRegion *files = table_get(&folder->by_region, &(Name){region ? intern(region) : NULL});
    Strings names = {0};
    for (size_t i = 0; files && i < files->names.count; i++)
        PUSH(folder->arena, names, files->names.items[i]);
    return names;
}

/* Adds the links of views.h. A failure is ignored, because some file systems have no symbolic links. */
static Strings add_views(RunFolder *folder)
{
    Arena *arena = folder->arena;
    Strings links = {0}, needy = names_needing_views(arena, folder->files);
    EACH (name, needy) {
        const char *link = view_path(arena, *name);
        if (symlink(*name, path_join(arena, folder->stage, link)) == 0)
            PUSH(arena, links, claim(folder, NULL, link, false));
    }
    return links;
}

/* Redirects this run to a subfolder, so that the earlier run is kept. */
static bool use_cut_short_folder(RunFolder *folder, Error *error)
{
    const char *aside = path_join(folder->arena, folder->path, CUT_SHORT);
    if (!check_free(folder, CUT_SHORT, error))
        return false;
    run_folder_remove(aside);
    folder->path = aside;
    folder->owned = TABLE(Name, Name);
    return make_folders(aside, error);
}

static bool stage_record(RunFolder *folder, Record record, const char *path, Error *error)
{
    record.links = add_views(folder);
    return record_write(&record, path, error) &&
           (!ending_is_cut_short(record.ending) || !holds_whole_run(folder) || use_cut_short_folder(folder, error));
}

bool run_folder_commit(RunFolder *folder, const Record *record, Error *error)
{
    Arena *arena = folder->arena;
    const char *staged = path_join(arena, folder->stage, RUN_RECORD);
    if (record && !stage_record(folder, *record, staged, error))
        return false;
    EACH (file, folder->files)
        if (path_taken(path_join(arena, folder->stage, *file)) && !check_free(folder, *file, error))
            return false;
    if (!remove_earlier_run(folder, error))
        return false;
    EACH (file, folder->files)
        if (!publish(folder, *file, error))
            return false;
    if (!record)
        return true;
    if (rename(staged, path_join(arena, folder->path, RUN_RECORD)) != 0)
        return FAIL(error, "cannot write %s/" RUN_RECORD ": %s", folder->path, strerror(errno));
    remove_tree(folder->stage);
    folder->stage = NULL;
    if (folder->series &&
        !(ending_failed_without_counts(record->ending) && path_taken(path_join(arena, folder->series, "latest"))))
        series_update(folder->series, folder->path, folder->profile->keep, ending_is_cut_short(record->ending));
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
    /* A run in a series keeps a shared lock until the process ends. Otherwise another run could prune it while it is
     * being judged. */
    if (folder->lock >= 0 && (!folder->series || flock(folder->lock, LOCK_SH) != 0))
        close(folder->lock);
    folder->lock = -1;
    folder->stage = NULL;
}
