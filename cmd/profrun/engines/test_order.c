#include "engines/test_order.h"

#include "base/unicode.h"

typedef struct {
    Name name;
    size_t count;
} Namesakes;

static const Job *job_of(const TestOrder *order)
{
    return order->books->execution->job;
}

static const TestBatch *batch_of(const TestOrder *order)
{
    return job_of(order)->tests;
}

TestOrder test_order_open(Books *books, Measurement *measurement)
{
    const TestBatch *batch = books->execution->job->tests;
    return (TestOrder){books, measurement, batch ? batch->tests : (Tests){0}, .names = TABLE(Name, Namesakes)};
}

bool test_order_is_over(const TestOrder *order)
{
    return order->tests.count == 1 && order->begun > 1;
}

/* If functions are measured inside the tests, the tests themselves get no results. */
static void add_run(TestOrder *order, TestRun run, Tally *tally)
{
    const Job *job = job_of(order);
    PUSH(job->arena, order->measurement->tests, run);
    if (run.why_empty || job->tests->has_functions)
        tally_release(tally);
    tally->calls = run.threads;
    if (!job->tests->has_functions)
        PUSH(job->arena, order->measurement->regions,
             (Result){.name = run.name, .tally = *tally, .why_empty = run.why_empty});
}

/* Moves the current test's costs to the measurement. A test that the program names may end its process on purpose, so
 * it need not reach its end. */
static bool hand_over(TestOrder *order, Error *error)
{
    Result measured = {0};
    if (order->begun == 0 || test_order_is_over(order))
        return true;
    if (!books_close_region(order->books, 0, &measured, error))
        return false;
    if (order->running && !batch_of(order)->is_named)
        order->run.why_empty = "it never reached its end: it left its loop early, or ended the program";
    else if (!tally_has_cost(&measured.tally))
        order->run.why_empty = "no counts were recorded for it";
    add_run(order, order->run, &measured.tally);
    return true;
}

bool test_order_continues(const TestOrder *order, uint64_t function)
{
    const TestBatch *batch = batch_of(order);
    if (order->begun == 0 || test_order_is_over(order) || batch->is_named)
        return false;
    return order->running ||
           (order->tests.count == 1 ? !batch->may_repeat : batch->reenters && function == order->function);
}

static const char *name_of_next(TestOrder *order, const char *given)
{
    Arena *arena = job_of(order)->arena;
    if (!batch_of(order)->is_named)
        return order->tests.count == 1 ? order->tests.items[0].name : intern(format(arena, "\n%zu", order->begun));
    Name name = intern(as_utf8(arena, given));
    size_t count = ++((Namesakes *)table_put(arena, &order->names, &name))->count;
    return count == 1 ? name : intern(format(arena, "%s (%zu)", name, count));
}

static bool drop_counts(TestOrder *order, Error *error)
{
    Result dropped = {0};
    bool ok = books_close_region(order->books, 0, &dropped, error);
    tally_release(&dropped.tally);
    return ok;
}

static bool begin_anew(TestOrder *order, const char *name, Error *error)
{
    if (order->begun && order->repetitions++ < batch_of(order)->warm_up_runs && !test_order_is_over(order))
        return drop_counts(order, error);
    if (!hand_over(order, error))
        return false;
    order->run = (TestRun){name_of_next(order, name), .has_begun = true, .is_forked = order->run.is_forked};
    order->begun++;
    order->running = order->repetitions = 0;
    return true;
}

bool test_order_begin(TestOrder *order, uint64_t function, const char *name, Error *error)
{
    if (test_order_continues(order, function))
        order->run.has_company |= !order->running && !(batch_of(order)->reenters && function == order->function);
    else if (!begin_anew(order, name, error))
        return false;
    order->function = function;
    order->running++;
    order->run.threads = MAX(order->run.threads, order->running);
    return true;
}

void test_order_end(TestOrder *order, unsigned reports)
{
    order->running--;
    order->run.reports |= reports;
}

bool test_order_finish(TestOrder *order, Error *error)
{
    if (order->tests.count == 1 && !order->begun)
        add_run(order, (TestRun){order->tests.items[0].name, NEVER_RAN, .is_forked = order->run.is_forked},
                &(Tally){0});
    return hand_over(order, error);
}

bool test_order_next_process(TestOrder *order, bool has_passed, const Test *test, bool is_forked, Error *error)
{
    Measurement *measurement = order->measurement;
    /* Any costs that remain are from repetitions of the last test. */
    if (!test_order_finish(order, error) || !drop_counts(order, error))
        return false;
    for (size_t i = order->first_run; i < measurement->tests.count; i++)
        measurement->tests.items[i].has_passed = has_passed;
    *order = (TestOrder){order->books, measurement, .tests = {(Test *)test, test != NULL, 0},
                         .first_run = measurement->tests.count, .run.is_forked = is_forked};
    return true;
}
