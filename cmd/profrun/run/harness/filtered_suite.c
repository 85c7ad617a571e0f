#include "run/harness/filtered_suite.h"

#include <sys/wait.h>
#include <unistd.h>

#include "profgrind/exchange.h"
#include "run/harness/pairing.h"
#include "run/harness/ways.h"

/* Far below Linux's limit on an argument, and libstdc++'s on a regular expression. */
enum { MAX_FILTER_LENGTH = 30000 };
/* The most tests that one start of the program may fork, since their costs stay in memory until it ends. */
enum { MAX_FORKS = 200 };

/* A test that the batch has taken. */
typedef struct {
    const ListedTest *test;
    size_t output; /* the offset of its output in the log */
} Taken;

typedef struct {
    SuiteCommand command;
    ListedTests running; /* without forks: the batch's tests, and any others that its filter matches */
    VECTOR(Taken) taken;
    size_t next;
    size_t listed; /* the number of tests that the user's own filter selects */
} Filtered;

static bool list(Harness *harness, ListedTests *tests, Error *error)
{
    Filtered *filtered = harness->detail = NEW(harness->arena, Filtered, 1);
    bool ok = suite_command_open(harness->arena, harness->suite, &harness->setup.job, &filtered->command, error) &&
              list_tests(&filtered->command, tests, error);
    filtered->listed = tests->count;
    harness->is_selection |= filtered->command.is_filtered;
    return ok;
}

static void divide_together(Arena *arena, Batch waiting, Batches *batches)
{
    size_t length = MAX_FILTER_LENGTH;
    EACH (test, waiting.tests) {
        if (length >= MAX_FILTER_LENGTH) {
            PUSH(arena, *batches, (Batch){.way = waiting.way});
            length = 0;
        }
        length += strlen(test->own_name) + 1;
        ListedTests *tests = &AT(*batches, batches->count - 1)->tests;
        PUSH(arena, *tests, *test);
    }
}

static void divide(const Harness *harness, Batch waiting, size_t jobs, Batches *batches)
{
    size_t count = waiting.tests.count, starts = MAX(MIN(jobs, count), (count + MAX_FORKS - 1) / MAX_FORKS);
    if (waiting.way.placing == PLACED_TOGETHER)
        divide_together(harness->arena, waiting, batches);
    if (waiting.way.placing == PLACED_IN_WHOLE_RUN)
        PUSH(harness->arena, *batches, waiting);
    for (size_t i = 0; waiting.way.placing == PLACED_IN_FORK && i < starts; i++)
        PUSH(harness->arena, *batches, waiting);
    for (size_t i = 0; waiting.way.placing == PLACED_ALONE && i < count; i++)
        PUSH(harness->arena, *batches, (Batch){waiting.way, {&waiting.tests.items[i], 1, 0}});
}

/* Claims the next test for a fork. The test is marked as PLACED_ALONE at once, so that it runs in a process of its own
 * in the next round unless the review accepts the fork's result. */
static const Test *take_next(void *self)
{
    Harness *harness = self;
    Filtered *filtered = harness->detail;
    while (filtered->next < harness->batch.tests.count && filtered->taken.count < MAX_FORKS) {
        const ListedTest *listed = &harness->batch.tests.items[filtered->next++];
        if (atomic_exchange(&listed->state->is_taken, true))
            continue;
        listed->state->way.placing = PLACED_ALONE;
        PUSH(harness->arena, filtered->taken, (Taken){listed, (size_t)lseek(harness->log, 0, SEEK_END)});
        Test *test = NEW(harness->arena, Test, 1);
        *test = (Test){listed->name, filter_word(&filtered->command, listed->own_name)};
        return test;
    }
    return NULL;
}

static bool plan(Harness *harness, Error *error)
{
    Filtered *filtered = harness->detail;
    TestBatch *planned = &harness->planned;
    Batch batch = harness->batch;
    bool forks = batch.way.placing == PLACED_IN_FORK;
    Strings filter = filter_for(&filtered->command, (ListedTests){&(ListedTest){.own_name = ANY_TEST}, 1, 0});
    filtered->running = (ListedTests){0};
    if (!forks && !choose_tests(&filtered->command, batch.tests, batch.way.placing == PLACED_IN_WHOLE_RUN, &filter,
                                &filtered->running, error))
        return false;
    EACH (test, filtered->running)
        PUSH(harness->arena, planned->tests, (Test){.name = test->name});
    way_plan(harness, batch.way, planned);
    if (forks || (way_can_fork(harness) && !batch.way.is_literal && filtered->running.count == 1 &&
                  filter.items != filtered->command.filters.items))
        planned->any_filter = filter_word(&filtered->command, ANY_TEST);
    planned->next = forks ? take_next : NULL;
    planned->self = harness;
    harness->setup.job.command = command_to_run(&filtered->command, filter, planned->warm_up_runs + 1);
    return true;
}

static bool has_text(const char *output, const char *text)
{
    return text && strstr(output, text);
}

static void excuse_skipped(Measurement *measurement, const char *name)
{
    EACH (result, measurement->regions)
        if (result->why_empty && equal(result->name, name)) {
            result->why_empty = SKIPPED;
            result->optional = true;
        }
}

/* Keeps the result of a test that has passed, or has the test run again in another way. `output` is that test's
 * alone. */
static void settle(Harness *harness, const ListedTest *test, const TestRun *run, const char *output,
                   Measurement *measurement, Table *kept)
{
    Way way = harness->batch.way;
    const char *report = find_report(harness->suite, output, test);
    bool is_passed_over = !run->has_begun && !report;
    /* If the test never began, the filter that was put in at `main` may have had no effect: the program may read its
     * arguments before `main`, or from /proc. */
    way.is_literal |= is_passed_over && !test->may_be_ignored && harness->planned.any_filter;
    way.placing = way.is_literal ? PLACED_ALONE : way.placing;
    bool is_skipped = has_text(output, harness->suite->skipping);
    if ((!is_skipped && way_change(harness, run, &way)) || way.is_literal != harness->batch.way.is_literal) {
        test->state->way = way;
        return;
    }
    test->state->is_done = true;
    if (test->may_be_ignored && is_passed_over)
        return;
    keep_test(harness, kept, test->name);
    way_describe(harness, test, report, measurement);
    if (is_skipped)
        excuse_skipped(measurement, test->name);
}

static bool has_loss_of_all(const Measurement *measurement)
{
    EACH (caveat, measurement->caveats) {
        bool is_of_one = false;
        EACH (run, measurement->tests)
            is_of_one |= caveat->region && starts_with(caveat->region, run->name);
        if (caveat_is_loss(caveat) && !is_of_one)
            return true;
    }
    return measurement->lost_counts;
}

/* Any failure may be caused by the fork, so such a test runs again in a process of its own. For example, a program's
 * static objects may create a folder that the first test's exit removes. */
static void review_forks(Harness *harness, const char *output, Measurement *measurement, Table *kept)
{
    const Filtered *filtered = harness->detail;
    /* Output that is too large to read cannot be shared out among the tests. */
    bool is_unread = filtered->taken.count && AT(filtered->taken, filtered->taken.count - 1)->output > strlen(output);
    bool is_doubtful = is_unread || has_loss_of_all(measurement);
    harness->batch.tests.items[0].state->bars_forks |= !measurement->tests.count && !filtered->next;
    for (size_t i = 0; !is_unread && i < measurement->tests.count; i++) {
        const Taken *taken = AT(filtered->taken, i);
        const TestRun *run = &measurement->tests.items[i];
        size_t end = i + 1 < filtered->taken.count ? taken[1].output : strlen(output);
        const char *own = format(harness->arena, "\n%.*s", (int)(end - taken->output), output + taken->output);
        bool has_passed = (run->is_forked ? run->has_passed : has_exited_well(&measurement->outcome)) &&
                          !has_text(own, harness->suite->failure);
        bool is_explained = !run->why_empty || run->reports || has_text(own, harness->suite->skipping) ||
                            (taken->test->may_be_ignored && !run->has_begun);
        taken->test->state->bars_forks = !run->is_forked;
        taken->test->state->way.is_serial = !has_passed;
        if (has_passed && is_explained && !is_doubtful && !run->has_company)
            settle(harness, taken->test, run, own, measurement, kept);
    }
    KEEP_THOSE(measurement->caveats, caveat, !is_doubtful);
    forget_ending(measurement);
}

static void place_apart(const Harness *harness)
{
    if (!harness->options->is_quiet)
        harness->options->say("the suite does not report which of its tests ran, so each gets a process of its own");
    EACH (test, harness->batch.tests)
        test->state->way.placing = way_can_fork(harness) ? PLACED_IN_FORK : PLACED_ALONE;
}

/* If a test fails alone while the whole suite passes, it may depend on an earlier test. */
static bool may_need_others(const Harness *harness, const Outcome *outcome)
{
    const Filtered *filtered = harness->detail;
    TestState *first = harness->states;
    if (harness->batch.way.placing != PLACED_ALONE || harness->suite->benchmarks || filtered->listed <= 1 ||
        outcome->timed_out || outcome->interrupted)
        return false;
    if (first->whole == WHOLE_UNTRIED)
        first->whole = passes_whole(&filtered->command) ? WHOLE_PASSES : WHOLE_FAILS;
    return first->whole == WHOLE_PASSES;
}

static void review_process(Harness *harness, const char *output, Measurement *measurement, Table *kept)
{
    const ListedTests running = ((const Filtered *)harness->detail)->running;
    PairedTests paired = {0};
    if (has_exited_well(&measurement->outcome) && has_text(output, harness->suite->failure))
        measurement->outcome.status = W_EXITCODE(1, 0);
    if (running.count == 1)
        PUSH(harness->arena, paired, (PairedTest){running.items, output, *AT(measurement->tests, 0)});
    bool has_passed = has_exited_well(&measurement->outcome),
         is_paired = running.count == 1 || pair_tests(harness, running, output, measurement, &paired);
    if (has_passed && !is_paired && harness->batch.way.placing == PLACED_TOGETHER) {
        place_apart(harness);
        return;
    }
    if (!has_passed && may_need_others(harness, &measurement->outcome)) {
        harness->batch.tests.items[0].state->way = (Way){.placing = PLACED_IN_WHOLE_RUN};
        forget_ending(measurement);
        return;
    }
    EACH (each, paired) {
        const ListedTest *test = each->test;
        if (test->state && has_passed)
            settle(harness, test, &each->run, each->output, measurement, kept);
        if (test->state && !has_passed)
            test->state->is_done = true;
        if (test->state && !has_passed && (each->run.has_begun || !test->may_be_ignored))
            keep_test(harness, kept, test->name);
    }
}

static void review(Harness *harness, const char *output, Measurement *measurement, Table *kept)
{
    if (harness->batch.way.placing == PLACED_IN_FORK)
        review_forks(harness, output, measurement, kept);
    else
        review_process(harness, format(harness->arena, "\n%s", output), measurement, kept);
}

const Driver filtered_suite_driver = {list, way_at_first, divide, plan, review};
