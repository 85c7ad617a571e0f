#include "run/harness/gathering.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/personality.h>

#include "base/files.h"
#include "gate/verdict.h"
#include "run/execute.h"
#include "run/measure.h"
#include "run/pool.h"
#include "store/folder.h"
#include "store/record_json.h"

enum { MAX_OUTPUT_SIZE = 256 << 20 };
#define SUITE_LOG "suite.log"

typedef struct {
    Arena *arena;
    Harness *harness;
    const RunOptions *options;
    RunFolder folder;
    Record record;
    Batches batches; /* of this round */
    size_t first;    /* the number of its first */
    Batches retried; /* for the next round */
} Gathering;

/* Each batch leaves a run of its own in the stage, and its output beside that. */
static const char *batch_path(Arena *arena, const Gathering *gathering, size_t index, const char *suffix)
{
    return format(arena, "%s/.batch-%zu%s", gathering->folder.stage, gathering->first + index, suffix);
}

static int run_batch(const void *self, size_t index)
{
    const Gathering *gathering = self;
    Arena *arena = gathering->arena;
    RunOptions options = *gathering->options;
    options.folder = batch_path(arena, gathering, index, "");
    options.rank = options.shard = (Ordinal){0};
    options.shares_terminal = true;
    options.output = options.errors =
        open(batch_path(arena, gathering, index, ".log"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    /* Google Benchmark would execute itself again to do this. Where it is forbidden, it is so to both. */
    personality((unsigned)personality(0xffffffff) | ADDR_NO_RANDOMIZE);
    Record record;
    const char *stored;
    Error error;
    bool ok =
        (options.output >= 0 || FAIL(&error, "cannot write in %s: %s", gathering->folder.path, strerror(errno))) &&
        harness_plan(gathering->harness, *AT(gathering->batches, index), &error) &&
        measure(&gathering->harness->setup, &options, &record, &stored, &error);
    /* An empty region may be a test that was skipped, which shows only in its output. */
    int status = ok ? verdict_of(&record).run_status : options.complain(&error);
    return ok && status == STATUS_EMPTY_REGION ? 0 : status;
}

static const char *batch_name(Arena *arena, ListedTests batch)
{
    const char *first = AT(batch, 0)->name;
    return batch.count == 1 ? first : format(arena, "%s, or one of the next %zu", first, batch.count - 1);
}

static bool has_text(const Text *output, const char *text)
{
    return text && output->length && memmem(output->data, output->length, text, strlen(text));
}

static void note_failure(Gathering *gathering, const char *name, Ending ending, const Text *output)
{
    Arena *arena = gathering->arena;
    PUSH(arena, gathering->record.failed_tests, name);
    ending_add(&gathering->record.ending, ending);
    if (output->length)
        gathering->options->say(
            format(arena, "test '%s' failed, and printed:\n%s", name, last_lines(arena, output->data)));
}

static bool take_regions(Gathering *gathering, const char *path, Record *batch, bool was_skipped, Error *error)
{
    RunFolder *folder = &gathering->folder;
    EACH (region, batch->regions) {
        if (region->why_empty && was_skipped) {
            region->why_empty = "the suite skipped it";
            region->optional = true;
        }
        EACH (file, region->files)
            if (!run_folder_take(folder, region->name, path_join(gathering->arena, path, *file),
                                 file == region->files.items, error))
                return false;
        region->files = run_folder_files_of(folder, region->name);
        PUSH(gathering->arena, gathering->record.regions, *region);
    }
    EACH (warning, batch->warnings)
        strings_add_once(gathering->arena, &gathering->record.warnings, *warning);
    record_adopt_setup(&gathering->record, batch);
    gathering->record.engine.command = (Strings){0};
    return true;
}

/* Such as one that a fixture skipped, after which their order no longer tells the others apart. */
static bool should_retry(ListedTests tests, const Record *batch)
{
    bool has_empty = false;
    EACH (region, batch->regions)
        has_empty |= region->why_empty != NULL;
    return tests.count > 1 && has_empty && ending_is_clean(batch->ending);
}

static void retry(Gathering *gathering, ListedTests tests)
{
    if (!gathering->options->is_quiet)
        gathering->options->say("some tests did not run as they were listed, so each gets a process of its own");
    EACH (test, tests)
        PUSH(gathering->arena, gathering->retried, (ListedTests){test, 1, 0});
}

static bool gather(Gathering *gathering, size_t index, const Task *task, Error *error)
{
    SCRATCH(scratch);
    const Suite *suite = gathering->harness->suite;
    ListedTests tests = *AT(gathering->batches, index);
    const char *path = batch_path(&scratch, gathering, index, ""),
               *log = batch_path(&scratch, gathering, index, ".log");
    Text output = {0};
    Record batch;
    Error ignored;
    read_file(&scratch, log, MAX_OUTPUT_SIZE, &output, &ignored);
    if (!record_read(gathering->arena, path_join(&scratch, path, RUN_RECORD), &batch, &ignored)) {
        Ending ending = {.code = task->status > 0 ? task->status : 0, .signal = MAX(-task->status, 0)};
        note_failure(gathering, task->name, task->status ? ending : (Ending){.code = STATUS_FAILED}, &output);
        return true;
    }
    if (ending_is_clean(batch.ending) && has_text(&output, suite->failure))
        batch.ending.code = 1;
    if (should_retry(tests, &batch)) {
        retry(gathering, tests);
        return true;
    }
    if (!ending_is_clean(batch.ending))
        note_failure(gathering, task->name, batch.ending, &output);
    else if (gathering->options->is_verbose && output.length)
        gathering->options->say(format(&scratch, "test '%s' printed:\n%s", task->name, trimmed(&scratch, output.data)));
    EACH (name, batch.engine_files)
        if (!run_folder_append(&gathering->folder, path_join(&scratch, path, *name), *name, error))
            return false;
    return run_folder_append(&gathering->folder, log, SUITE_LOG, error) &&
           take_regions(gathering, path, &batch, has_text(&output, suite->skipping), error);
}

static bool run_round(Gathering *gathering, int *interruption, Error *error)
{
    Arena *arena = gathering->arena;
    Tasks tasks = {0};
    EACH (batch, gathering->batches)
        PUSH(arena, tasks, (Task){.name = batch_name(arena, *batch)});
    *interruption = pool_run(tasks, (Work){gathering, run_batch, "test"}, gathering->options);
    for (size_t i = 0; i < tasks.count; i++)
        if (tasks.items[i].has_run && !gather(gathering, i, &tasks.items[i], error))
            return false;
    if (*interruption)
        ending_add(&gathering->record.ending, (Ending){.signal = *interruption});
    gathering->first += tasks.count;
    gathering->batches = gathering->retried;
    gathering->retried = (Batches){0};
    return true;
}

bool harness_measure(Arena *arena, Harness *harness, const RunOptions *options, const char **stored, int *interruption,
                     Error *error)
{
    Gathering gathering = {arena, harness, options, .folder.lock = -1, .batches = harness->batches};
    Record *record = &gathering.record;
    *record = record_for_run(arena, &harness->setup.profile, options);
    record->command = harness->setup.job.command;
    record->harness = harness->suite->name;
    record->is_selection = harness->is_selection;
    record->warnings = harness->warnings;
    /* Most faults show in any batch, and are better said once. */
    bool ok = (!harness->batches.count || harness_plan(harness, harness->batches.items[0], error)) &&
              run_folder_open(arena, &gathering.folder, &harness->setup.profile, options->folder, error);
    while (ok && gathering.batches.count && !*interruption)
        ok = run_round(&gathering, interruption, error);
    record->engine_files = run_folder_files_of(&gathering.folder, NULL);
    ok = ok && run_folder_commit(&gathering.folder, record, error);
    run_folder_close(&gathering.folder);
    *stored = gathering.folder.path;
    return ok;
}
