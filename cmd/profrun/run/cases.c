#include "run/cases.h"

#include "base/files.h"
#include "gate/health.h"
#include "run/measure.h"
#include "run/pool.h"
#include "run/provenance.h"
#include "store/gathering.h"
#include "store/ownership.h"
#include "store/record_json.h"

typedef struct {
    const Profile *profile;
    const RunOptions *options;
    Cases cases;
    Strings subfolders; /* for each case */
    Strings paths;      /* the path of each subfolder during the run */
    RunFolder folder;
} Batch;

bool cases_choose(Arena *arena, const Profile *profile, const RunOptions *options, Cases *cases, Error *error)
{
    Strings wanted = options->cases, known = {0};
    Ordinal shard = options->shard.is_set ? options->shard : (Ordinal){.index = 1, .size = 1};
    int64_t position = 0;
    *cases = (Cases){0};
    if (profile->cases.count == 0 && (wanted.count || options->shard.is_set))
        return FAIL(error, "--case needs a profile with `cases`, and --shard one with `cases` or `harness`");
    EACH (item, profile->cases) {
        PUSH(arena, known, item->name.text);
        bool is_wanted = wanted.count == 0 || strings_contain(wanted, item->name.text);
        if (is_wanted && position++ % shard.size == shard.index - 1)
            PUSH(arena, *cases, item);
    }
    EACH (name, wanted)
        if (!strings_contain(known, *name))
            return FAIL(error, "no case named '%s'; the profile has: %s", *name, join_some(arena, known, 20));
    return true;
}

/* The names are chosen from all of the profile's cases, so that every shard gives a case the same name. */
static Strings name_subfolders(Arena *arena, const Profile *profile, Cases chosen)
{
    Strings subfolders = {0};
    Table taken = TABLE(Name, Name);
    table_add(arena, &taken, &(Name){intern(RUN_RECORD)});
    table_add(arena, &taken, &(Name){intern(CUT_SHORT)});
    EACH (item, profile->cases) {
        Name name = intern(safe_file_name(arena, item->name.text));
        while (table_get(&taken, &name))
            name = intern(format(arena, "%s.%u", name, taken.count));
        table_add(arena, &taken, &name);
        if (subfolders.count < chosen.count && chosen.items[subfolders.count] == item)
            PUSH(arena, subfolders, name);
    }
    return subfolders;
}

/* Checks every case's paths, but resolves and plans only the first case, since most mistakes show there. `command` gets
 * the words that all cases share. */
static bool check_cases(Arena *arena, const Batch *batch, Strings *command, Error *error)
{
    EACH (chosen, batch->cases)
        if (!check_paths((*chosen)->cwd, (*chosen)->input, error))
            return false;
    Setup setup;
    const Case *first = batch->cases.count ? batch->cases.items[0] : batch->profile->cases.items;
    bool ok = setup_resolve(arena, batch->profile, first, batch->options, &setup, error) && setup_plan(&setup, error);
    if (ok)
        *command = first->command.count || first->size
                       ? command_of(arena, batch->options, batch->profile, NULL)
                       : (Strings){setup.job.command.items, setup.job.command.count - first->args.count, 0};
    setup_close(&setup);
    return ok;
}

static int run_case(const void *self, size_t index)
{
    SCRATCH(arena);
    const Batch *batch = self;
    RunOptions options = *batch->options;
    options.folder = *AT(batch->paths, index);
    options.rank = options.shard = (Ordinal){0};
    options.is_selection = false;
    options.shares_terminal = true;
    Setup setup;
    Record record;
    const char *stored;
    Error error;
    bool ok = setup_resolve(&arena, batch->profile, *AT(batch->cases, index), &options, &setup, &error) &&
              setup_plan(&setup, &error);
    /* Cases that run at once must not compete for profrun's standard input. */
    if (options.jobs > 1 && !setup.job.input)
        setup.job.input = "/dev/null";
    ok = ok && measure(&setup, &options, &record, &stored, &error);
    setup_close(&setup);
    return ok ? health_of(&record).run_status : options.complain(&error);
}

static void gather_case(const Batch *batch, size_t index, const Task *task, Gathering *gathering)
{
    SCRATCH(arena);
    Record of_case;
    Error ignored;
    bool has_record = task->has_run &&
                      record_read(&arena, path_join(&arena, *AT(batch->paths, index), RUN_RECORD), &of_case, &ignored);
    int status = task->status < 0 ? STATUS_SIGNAL_BASE - task->status : task->status;
    gathering_add_case(gathering,
                       (CaseRecord){task->name, *AT(batch->subfolders, index), task->has_run ? status : STATUS_FAILED},
                       has_record ? &of_case : NULL);
    if (task->has_run && !has_record)
        gathering_add_failure(gathering, task->status);
}

static int run_and_gather(Arena *arena, const Batch *batch, Gathering *gathering)
{
    Tasks tasks = {0};
    EACH (chosen, batch->cases)
        PUSH(arena, tasks, (Task){.name = (*chosen)->name.text});
    int interruption = pool_run(tasks, (Work){batch, run_case, .noun = "case"}, batch->options);
    for (size_t i = 0; i < tasks.count; i++)
        gather_case(batch, i, &tasks.items[i], gathering);
    gathering->record.ending.interrupted |= interruption != 0;
    return interruption;
}

bool cases_measure(Arena *arena, const Profile *profile, Cases cases, const RunOptions *options, const char **stored,
                   int *interruption, Error *error)
{
    Batch batch = {profile, options, cases, name_subfolders(arena, profile, cases), .folder.lock = -1};
    Gathering gathering = gathering_begin(arena, &batch.folder, record_for_run(arena, profile, options));
    gathering.record.has_cases = true;
    bool ok = check_cases(arena, &batch, &gathering.record.command, error) &&
              run_folder_open(arena, &batch.folder, profile, options->folder, error);
    EACH (subfolder, batch.subfolders) {
        const char *path = ok ? run_folder_add_folder(&batch.folder, *subfolder, error) : NULL;
        PUSH(arena, batch.paths, path);
        ok = path != NULL;
    }
    if (ok) {
        *interruption = run_and_gather(arena, &batch, &gathering);
        ok = gathering_commit(&gathering, error);
    }
    run_folder_close(&batch.folder);
    *stored = batch.folder.path;
    return ok;
}
