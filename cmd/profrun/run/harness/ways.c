#include "run/harness/ways.h"

bool way_can_fork(const Harness *harness)
{
    const Setup *setup = &harness->setup;
    bool has_main = false;
    EACH (object, setup->program.objects)
        has_main |= object_function(*object, "main") != NULL;
    return setup->engine->steers_tests && has_main;
}

static bool name_contains(const ListedTest *test, const char *substrings)
{
    SCRATCH(arena);
    Strings each = split(&arena, substrings ? substrings : "", ' ');
    EACH (substring, each)
        if (strstr(format(&arena, "%s/", test->own_name), *substring))
            return true;
    return false;
}

/* A benchmark that runs by the clock is not repeated, since the number of iterations of its second run would vary. */
static Warming warming_without_loop(const Harness *harness, const ListedTest *test)
{
    const Benchmarks *benchmarks = harness->suite->benchmarks;
    return benchmarks->to_repeat && !name_contains(test, benchmarks->runs_by_clock) ? WARMED_BY_RUNS : WARMED_NOT;
}

Way way_at_first(const Harness *harness, const ListedTest *test)
{
    const Benchmarks *benchmarks = harness->suite->benchmarks;
    const Setup *setup = &harness->setup;
    bool is_apart =
        (benchmarks && (name_contains(test, benchmarks->runs_by_clock) || name_contains(test, benchmarks->runs_again)));
    bool forks = way_can_fork(harness) && test->namesakes == 1 && harness->options->repeat <= 1;
    Way way = {.placing = setup->profile.one_process == YES && !is_apart ? PLACED_TOGETHER
                          : forks                                        ? PLACED_IN_FORK
                                                                         : PLACED_ALONE};
    if (!benchmarks || harness->has_functions)
        return way;
    way.is_timed =
        setup->engine->steers_tests && (!benchmarks->times_itself || name_contains(test, benchmarks->times_itself));
    if (setup->profile.warm_up > 0)
        way.warming = setup->engine->steers_tests && !name_contains(test, benchmarks->fixes_iterations)
                          ? WARMED_IN_LOOP
                          : warming_without_loop(harness, test);
    return way;
}

static bool has_laps(Way way)
{
    return way.warming == WARMED_IN_LOOP || way.warming == WARMED_IN_LONGER_LOOP;
}

void way_plan(const Harness *harness, Way way, TestBatch *planned)
{
    const Suite *suite = harness->suite;
    int64_t warm_up = harness->setup.profile.warm_up;
    planned->reenters = suite->reenters;
    planned->may_repeat = suite->benchmarks && suite->benchmarks->to_repeat;
    planned->warm_up_runs = way.warming == WARMED_BY_RUNS ? warm_up : 0;
    planned->warm_up_laps = has_laps(way) ? warm_up : 0;
    planned->laps = warm_up + (way.warming == WARMED_IN_LOOP ? 2 : 5);
    planned->timing = suite->benchmarks && way.is_timed ? suite->benchmarks->timing : TIMED_WHOLE;
    if (suite->has_thread_for_test)
        planned->threads = planned->tests.count > 1 ? TEST_THREADS_OWN : TEST_THREADS_SPAWNED;
    else
        planned->threads = way.is_threaded ? TEST_THREADS_OWN : TEST_THREADS_ALL;
}

static const ListedTest *test_of_run(const Harness *harness, const TestRun *run)
{
    EACH (test, harness->batch.tests)
        if (test->name == run->name)
            return test;
    return NULL;
}

/* A threaded benchmark cannot be warmed up in its loop, since each thread has its own iterations. If timing by the
 * clock failed, the loop may not have been looked for, so LACKS_LAP is ignored in that run. */
bool way_change(const Harness *harness, const TestRun *run, Way *way)
{
    bool is_threaded = (run->reports & WAS_JOINED) && harness->planned.may_repeat && !way->is_threaded;
    bool lacks_timing = !is_threaded && (run->reports & LACKS_TIMING);
    bool lacks_lap = has_laps(*way) && (is_threaded || (!lacks_timing && (run->reports & LACKS_LAP)));
    way->is_threaded |= is_threaded;
    way->is_timed &= !lacks_timing;
    if (lacks_lap)
        way->warming = way->warming == WARMED_IN_LOOP && !is_threaded
                           ? WARMED_IN_LONGER_LOOP
                           : warming_without_loop(harness, test_of_run(harness, run));
    return is_threaded || lacks_timing || lacks_lap;
}

/* The fifth word after the name, as in "BM_sort/8   120 ns   119 ns   3". */
static int64_t reported_iterations(const ListedTest *test, const char *report)
{
    SCRATCH(arena);
    const char *rest = report + strlen(test->own_name);
    Strings words = split(&arena, copy_bytes(&arena, rest, strcspn(rest, "\n")), ' ');
    KEEP_THOSE(words, word, **word);
    int64_t iterations;
    return words.count >= 5 && parse_integer(words.items[4], &iterations) ? iterations : UNKNOWN_CALLS;
}

void way_describe(const Harness *harness, const ListedTest *test, const char *report, Measurement *measurement)
{
    const Benchmarks *benchmarks = harness->suite->benchmarks;
    Way way = harness->batch.way;
    Result *result = NULL;
    EACH (region, measurement->regions)
        result = region->name == test->name && !region->why_empty ? region : result;
    if (!benchmarks || !result)
        return;
    if (benchmarks->to_repeat && !has_laps(way) && !name_contains(test, benchmarks->runs_by_clock))
        result->tally.calls = report                                              ? reported_iterations(test, report)
                              : name_contains(test, benchmarks->fixes_iterations) ? UNKNOWN_CALLS
                                                                                  : result->tally.calls;
    if (way.warming == WARMED_NOT && harness->setup.profile.warm_up > 0)
        WARN_OF_REGION(harness->arena, measurement->caveats, NOTE_INEXACT, test->name,
                       ": it cannot be warmed up, so its figure is that of its first iteration");
    bool has_clock =
        benchmarks->times_itself ? name_contains(test, benchmarks->times_itself) : harness->setup.engine->steers_tests;
    if (has_clock && !way.is_timed)
        WARN_OF_REGION(harness->arena, measurement->caveats, NOTE_INEXACT, test->name,
                       ": %s, so its whole iteration is counted, including any set-up that it does not time",
                       harness->setup.engine->steers_tests ? "it does not read a clock in pairs, to start and to stop"
                                                           : "only profgrind follows its readings of the clock");
}

bool has_exited_well(const Outcome *outcome)
{
    return outcome->status == 0 && !outcome->timed_out && !outcome->interrupted;
}

void forget_ending(Measurement *measurement)
{
    measurement->outcome.status = 0;
    measurement->outcome.timed_out = measurement->outcome.left_waiting = measurement->lost_counts = false;
}
