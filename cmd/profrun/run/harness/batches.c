#include "run/harness/batches.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/personality.h>

#include "base/files.h"
#include "base/text_file.h"
#include "gate/health.h"
#include "run/measure.h"
#include "run/pool.h"
#include "run/provenance.h"
#include "store/gathering.h"

typedef struct {
    Harness *harness;
    RunFolder folder;
    Gathering gathering;
    Batches batches; /* of this round */
    size_t first;    /* the number of this round's first batch */
    const char *log; /* in a batch's process */
} Rounds;

/* Each batch stores a run of its own in the run folder's staging area, with its output beside it. */
static const char *batch_path(Arena *arena, const Rounds *rounds, size_t index, const char *suffix)
{
    return format(arena, "%s/.batch-%zu%s", rounds->folder.stage, rounds->first + index, suffix);
}

static void review_batch(void *self, Measurement *measurement)
{
    const Rounds *rounds = self;
    Harness *harness = rounds->harness;
    Table kept = TABLE(Name, Name), dropped = TABLE(Name, Name);
    harness->driver->review(harness, read_output(harness->arena, rounds->log), measurement, &kept);
    EACH (result, measurement->regions)
        if (!table_get(&kept, &(Name){intern(test_of_result(result))}))
            table_add(harness->arena, &dropped, &(Name){intern(result->name)});
    measurement_drop(measurement, &dropped);
}

static bool has_tests_left(Batch batch)
{
    EACH (test, batch.tests)
        if (!test->state->is_taken)
            return true;
    return false;
}

static int run_batch(const void *self, size_t index)
{
    Rounds rounds = *(const Rounds *)self;
    Harness *harness = rounds.harness;
    Batch batch = *AT(rounds.batches, index);
    RunOptions options = *harness->options;
    if (!has_tests_left(batch))
        return 0;
    options.folder = batch_path(harness->arena, &rounds, index, "");
    options.rank = options.shard = (Ordinal){0};
    options.shares_terminal = true;
    options.review = (Review){&rounds, review_batch};
    rounds.log = batch_path(harness->arena, &rounds, index, ".log");
    harness->log = options.output = options.errors = open(rounds.log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    /* Turn off address randomisation, or Google Benchmark would re-execute itself to do so. Where the system forbids
     * this call, it forbids Google Benchmark's too. */
    personality((unsigned)personality(0xffffffff) | ADDR_NO_RANDOMIZE);
    Record record;
    const char *stored;
    Error error;
    if ((options.output >= 0 || FAIL(&error, "cannot write in %s: %s", rounds.folder.path, strerror(errno))) &&
        harness_plan(harness, batch, &error) && measure(&harness->setup, &options, &record, &stored, &error))
        return health_of(&record).run_status;
    return options.complain(&error);
}

static const char *batch_name(Arena *arena, ListedTests batch)
{
    const char *first = AT(batch, 0)->name;
    return batch.count == 1 ? first : format(arena, "%s, or one of the next %zu", first, batch.count - 1);
}

/* If the driver knows which of the batch's tests failed, it has already reported them. */
static void note_failure(Rounds *rounds, Batch batch, const char *name, const char *output)
{
    Arena *arena = rounds->harness->arena;
    Strings *failed = &rounds->gathering.record.failed_tests;
    size_t known = failed->count;
    EACH (test, batch.tests)
        if (test->state->has_failed)
            PUSH(arena, *failed, test->name);
    if (failed->count > known)
        return;
    PUSH(arena, *failed, name);
    if (*output)
        rounds->harness->options->say(
            format(arena, "test '%s' failed, and printed:\n%s", name, last_lines(arena, output)));
}

static bool gather(Rounds *rounds, size_t index, const Task *task, Error *error)
{
    SCRATCH(scratch);
    const RunOptions *options = rounds->harness->options;
    Batch batch = *AT(rounds->batches, index);
    const char *path = batch_path(&scratch, rounds, index, ""), *log = batch_path(&scratch, rounds, index, ".log"),
               *output = read_output(&scratch, log);
    StoredRun run;
    Error ignored;
    if (!stored_run_open(&scratch, path, &run, &ignored)) {
        if (!task->status)
            return true;
        EACH (test, batch.tests)
            test->state->is_done = true;
        note_failure(rounds, batch, task->name, output);
        gathering_add_failure(&rounds->gathering, task->status);
        return true;
    }
    if (!ending_is_clean(run.record.ending))
        note_failure(rounds, batch, task->name, output);
    else if (options->is_verbose && *output)
        options->say(format(&scratch, "test '%s' printed:\n%s", task->name, trimmed(&scratch, output)));
    return run_folder_append(&rounds->folder, log, SUITE_LOG, error) &&
           gathering_add_member(&rounds->gathering, &run, error);
}

static bool are_same_ways(Way a, Way b)
{
    return a.placing == b.placing && a.warming == b.warming && a.is_timed == b.is_timed &&
           a.is_threaded == b.is_threaded && a.is_literal == b.is_literal && a.is_serial == b.is_serial;
}

static Batches make_batches(const Harness *harness)
{
    Batches by_way = {0}, batches = {0};
    bool bars_forks = false;
    EACH (test, harness->tests)
        bars_forks |= test->state->bars_forks;
    EACH (test, harness->tests) {
        TestState *state = test->state;
        if (state->is_done)
            continue;
        state->is_taken = false;
        state->way.placing = bars_forks && state->way.placing == PLACED_IN_FORK ? PLACED_ALONE : state->way.placing;
        size_t i = 0;
        while (i < by_way.count && !are_same_ways(by_way.items[i].way, state->way))
            i++;
        if (i == by_way.count)
            PUSH(harness->arena, by_way, (Batch){.way = state->way});
        PUSH(harness->arena, by_way.items[i].tests, *test);
    }
    EACH (waiting, by_way)
        harness->driver->divide(harness, *waiting, harness->jobs, &batches);
    return batches;
}

static const char *describe_progress(const void *self, Arena *arena, size_t running)
{
    const Harness *harness = ((const Rounds *)self)->harness;
    size_t done = 0, taken = 0;
    EACH (test, harness->tests) {
        done += test->state->is_done;
        taken += test->state->is_taken && !test->state->is_done;
    }
    return format(arena, "%zu of %s done", done + taken - MIN(taken, running),
                  counted(arena, (int64_t)harness->tests.count, "test"));
}

static bool run_round(Rounds *rounds, int *interruption, Error *error)
{
    Harness *harness = rounds->harness;
    RunOptions options = *harness->options;
    Tasks tasks = {0};
    options.jobs = (int64_t)harness->jobs;
    EACH (batch, rounds->batches)
        PUSH(harness->arena, tasks,
             (Task){.name = batch_name(harness->arena, batch->tests), .is_serial = batch->way.is_serial});
    *interruption =
        pool_run(tasks, (Work){rounds, run_batch, "test", .describe_progress = describe_progress}, &options);
    for (size_t i = 0; i < tasks.count; i++)
        if (tasks.items[i].has_run && !gather(rounds, i, &tasks.items[i], error))
            return false;
    if (*interruption)
        ending_add(&rounds->gathering.record.ending, (Ending){.signal = *interruption, .interrupted = true});
    rounds->first += tasks.count;
    rounds->batches = make_batches(harness);
    return true;
}

typedef struct {
    size_t test, arrival;
    Result result;
} Placed;

static int compare_places(const void *a_pointer, const void *b_pointer)
{
    const Placed *a = a_pointer, *b = b_pointer;
    return a->test != b->test ? ORDER(a->test, b->test) : ORDER(a->arrival, b->arrival);
}

static void sort_as_listed(ListedTests tests, Results results)
{
    SCRATCH(arena);
    Table places = TABLE(Name, Name);
    VECTOR(Placed) placed = {0};
    EACH (test, tests)
        table_add(&arena, &places, &test->name);
    EACH (result, results)
        PUSH(&arena, placed,
             (Placed){table_find(&places, &(Name){intern(test_of_result(result))}), placed.count, *result});
    SORT(placed, compare_places);
    for (size_t i = 0; i < placed.count; i++)
        results.items[i] = placed.items[i].result;
}

/* Under a runner, a program with no results is not an error, since the runner's other programs may have some. */
static bool check_results(const Harness *harness, const Record *record, Error *error)
{
    const Profile *profile = &harness->setup.profile;
    if (record->regions.count || describe_failure(harness->arena, record) || profile->is_lenient ||
        profile->is_of_runner || harness->options->shard.is_set)
        return true;
    return FAIL_WITH(error, STATUS_EMPTY_REGION, "%s, so there is nothing to measure",
                     harness->has_functions  ? "no test has called those functions"
                     : profile->chosen.count ? "no test of those names has run"
                                             : format(harness->arena, "%s has run no test of %s",
                                                      harness->setup.program.name, harness->suite->name));
}

bool harness_measure(Harness *harness, FinishedRun *finished, Error *error)
{
    Arena *arena = harness->arena;
    const Profile *profile = &harness->setup.profile;
    Rounds rounds = {harness, .folder.lock = -1, .batches = make_batches(harness)};
    rounds.gathering = gathering_begin(arena, &rounds.folder, record_for_run(arena, profile, harness->options));
    Record *record = &rounds.gathering.record;
    record->command = harness->setup.job.command;
    record->harness = harness->suite->name;
    record->is_selection |= harness->is_selection;
    caveats_join(arena, &record->caveats, harness->caveats);
    /* Most errors would occur in every batch, so the first batch is planned here, to report them only once. */
    bool ok = (!rounds.batches.count || harness_plan(harness, rounds.batches.items[0], error)) &&
              run_folder_open(arena, &rounds.folder, profile, harness->options->folder, error);
    while (ok && rounds.batches.count && !finished->interruption)
        ok = run_round(&rounds, &finished->interruption, error);
    sort_as_listed(harness->tests, record->regions);
    record->engine_files = run_folder_files_of(&rounds.folder, NULL);
    ok = ok && check_results(harness, record, error) && gathering_commit(&rounds.gathering, error);
    run_folder_close(&rounds.folder);
    finished->folder = rounds.folder.path;
    return ok;
}
