#include "run/harness/batches.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/personality.h>

#include "base/files.h"
#include "gate/verdict.h"
#include "run/measure.h"
#include "run/pool.h"
#include "run/provenance.h"
#include "store/gathering.h"

enum { MAX_OUTPUT_SIZE = 256 << 20 };
#define SUITE_LOG "suite.log"

typedef struct {
    Arena *arena;
    Harness *harness;
    const RunOptions *options;
    RunFolder folder;
    Gathering gathering;
    Batches batches; /* of this round */
    size_t first;    /* the number of its first */
    Batches retried; /* for the next round */
} Rounds;

/* Each batch leaves a run of its own in the stage, and its output beside that. */
static const char *batch_path(Arena *arena, const Rounds *rounds, size_t index, const char *suffix)
{
    return format(arena, "%s/.batch-%zu%s", rounds->folder.stage, rounds->first + index, suffix);
}

static int run_batch(const void *self, size_t index)
{
    const Rounds *rounds = self;
    Arena *arena = rounds->arena;
    RunOptions options = *rounds->options;
    options.folder = batch_path(arena, rounds, index, "");
    options.rank = options.shard = (Ordinal){0};
    options.shares_terminal = true;
    options.output = options.errors =
        open(batch_path(arena, rounds, index, ".log"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    /* Google Benchmark would execute itself again to do this. Where it is forbidden, it is so to both. */
    personality((unsigned)personality(0xffffffff) | ADDR_NO_RANDOMIZE);
    Record record;
    const char *stored;
    Error error;
    bool ok = (options.output >= 0 || FAIL(&error, "cannot write in %s: %s", rounds->folder.path, strerror(errno))) &&
              harness_plan(rounds->harness, *AT(rounds->batches, index), &error) &&
              measure(&rounds->harness->setup, &options, &record, &stored, &error);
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

static void note_failure(Rounds *rounds, const char *name, const Text *output)
{
    Arena *arena = rounds->arena;
    PUSH(arena, rounds->gathering.record.failed_tests, name);
    if (output->length)
        rounds->options->say(
            format(arena, "test '%s' failed, and printed:\n%s", name, last_lines(arena, output->data)));
}

static void excuse_skipped(Results results)
{
    EACH (result, results)
        if (result->why_empty) {
            result->why_empty = "the suite skipped it";
            result->optional = true;
        }
}

/* Such as one that a fixture skipped, after which their order no longer tells the others apart. */
static bool should_retry(ListedTests tests, const Record *batch)
{
    bool has_empty = false;
    EACH (region, batch->regions)
        has_empty |= region->why_empty != NULL;
    return tests.count > 1 && has_empty && ending_is_clean(batch->ending);
}

static void retry(Rounds *rounds, ListedTests tests)
{
    if (!rounds->options->is_quiet)
        rounds->options->say("some tests did not run as they were listed, so each gets a process of its own");
    EACH (test, tests)
        PUSH(rounds->arena, rounds->retried, (ListedTests){test, 1, 0});
}

static bool gather(Rounds *rounds, size_t index, const Task *task, Error *error)
{
    SCRATCH(scratch);
    const Suite *suite = rounds->harness->suite;
    ListedTests tests = *AT(rounds->batches, index);
    const char *path = batch_path(&scratch, rounds, index, ""), *log = batch_path(&scratch, rounds, index, ".log");
    Text output = {0};
    StoredRun batch;
    Ending *ending = &batch.record.ending;
    Error ignored;
    read_file(&scratch, log, MAX_OUTPUT_SIZE, &output, &ignored);
    if (!stored_run_open(&scratch, path, &batch, &ignored)) {
        note_failure(rounds, task->name, &output);
        gathering_add_failure(&rounds->gathering, task->status);
        return true;
    }
    if (ending_is_clean(*ending) && has_text(&output, suite->failure))
        ending->code = 1;
    if (should_retry(tests, &batch.record)) {
        retry(rounds, tests);
        return true;
    }
    if (!ending_is_clean(*ending))
        note_failure(rounds, task->name, &output);
    else if (rounds->options->is_verbose && output.length)
        rounds->options->say(format(&scratch, "test '%s' printed:\n%s", task->name, trimmed(&scratch, output.data)));
    if (has_text(&output, suite->skipping))
        excuse_skipped(batch.record.regions);
    EACH (name, batch.record.engine_files)
        if (!run_folder_append(&rounds->folder, path_join(&scratch, path, *name), *name, error))
            return false;
    return run_folder_append(&rounds->folder, log, SUITE_LOG, error) &&
           gathering_add_tests(&rounds->gathering, &batch, error);
}

static bool run_round(Rounds *rounds, int *interruption, Error *error)
{
    Arena *arena = rounds->arena;
    Tasks tasks = {0};
    EACH (batch, rounds->batches)
        PUSH(arena, tasks, (Task){.name = batch_name(arena, *batch)});
    *interruption = pool_run(tasks, (Work){rounds, run_batch, "test"}, rounds->options);
    for (size_t i = 0; i < tasks.count; i++)
        if (tasks.items[i].has_run && !gather(rounds, i, &tasks.items[i], error))
            return false;
    if (*interruption)
        ending_add(&rounds->gathering.record.ending, (Ending){.signal = *interruption, .interrupted = true});
    rounds->first += tasks.count;
    rounds->batches = rounds->retried;
    rounds->retried = (Batches){0};
    return true;
}

bool harness_measure(Arena *arena, Harness *harness, const RunOptions *options, const char **stored, int *interruption,
                     Error *error)
{
    Rounds rounds = {arena, harness, options, .folder.lock = -1, .batches = harness->batches};
    rounds.gathering = gathering_begin(arena, &rounds.folder, record_for_run(arena, &harness->setup.profile, options));
    Record *record = &rounds.gathering.record;
    record->command = harness->setup.job.command;
    record->harness = harness->suite->name;
    record->is_selection = harness->is_selection;
    caveats_join(arena, &record->caveats, harness->caveats);
    /* Most faults show in any batch, and are better said once. */
    bool ok = (!harness->batches.count || harness_plan(harness, harness->batches.items[0], error)) &&
              run_folder_open(arena, &rounds.folder, &harness->setup.profile, options->folder, error);
    while (ok && rounds.batches.count && !*interruption)
        ok = run_round(&rounds, interruption, error);
    record->engine_files = run_folder_files_of(&rounds.folder, NULL);
    ok = ok && gathering_commit(&rounds.gathering, error);
    run_folder_close(&rounds.folder);
    *stored = rounds.folder.path;
    return ok;
}
