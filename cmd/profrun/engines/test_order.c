#include "engines/test_order.h"

static const TestBatch *batch_of(const TestOrder *order)
{
    return order->books->execution->job->tests;
}

bool test_order_is_over(const TestOrder *order)
{
    return order->begun > batch_of(order)->tests.count;
}

static bool hand_over(TestOrder *order, Error *error)
{
    if (order->begun == 0 || test_order_is_over(order))
        return true;
    const Test *test = AT(batch_of(order)->tests, order->begun - 1);
    Result measured = {.name = test->name};
    if (!books_close_region(order->books, 0, &measured, error))
        return false;
    if (order->running) {
        measured.why_empty = "it never reached its end: it left its loop early, or ended the program";
        tally_release(&measured.tally);
    } else if (!tally_has_cost(&measured.tally)) {
        measured.why_empty = "no counts of it were left";
    }
    measured.tally.calls = test->iterations;
    PUSH(order->books->execution->job->arena, order->measurement->regions, measured);
    return true;
}

bool test_order_continues(const TestOrder *order, uint64_t function)
{
    const TestBatch *batch = batch_of(order);
    if (order->begun == 0 || test_order_is_over(order))
        return false;
    if (order->threads < AT(batch->tests, order->begun - 1)->threads)
        return true;
    return batch->tests.count == 1 ? !batch->may_repeat : batch->reenters && function == order->function;
}

bool test_order_begin(TestOrder *order, uint64_t function, Error *error)
{
    if (!test_order_continues(order, function)) {
        if (!hand_over(order, error))
            return false;
        *order = (TestOrder){order->books, order->measurement, .begun = order->begun + 1, .function = function};
    }
    order->threads++;
    order->running++;
    return true;
}

static void give_up(const TestOrder *order)
{
    const TestBatch *batch = batch_of(order);
    Measurement *measurement = order->measurement;
    Arena *arena = order->books->execution->job->arena;
    const char *why =
        batch->tests.count == 1
            ? "its function never ran: the suite passed over it, or it is registered in a way that profrun does not "
              "know"
            : format(arena, "its process was to run %s, and %s began, so they cannot be told apart",
                     counted(arena, (int64_t)batch->tests.count, "test"),
                     test_order_is_over(order) ? "more" : with_commas(arena, (int64_t)order->begun));
    measurement_release(measurement);
    measurement->regions.count = 0;
    EACH (test, batch->tests)
        PUSH(arena, measurement->regions, (Result){.name = test->name, .why_empty = why});
}

bool test_order_finish(TestOrder *order, Error *error)
{
    const TestBatch *batch = batch_of(order);
    Measurement *measurement = order->measurement;
    if (!hand_over(order, error))
        return false;
    if (order->begun != batch->tests.count && !(test_order_is_over(order) && batch->tests.count == 1))
        give_up(order);
    size_t kept = 0;
    for (size_t i = 0; i < measurement->regions.count; i++) {
        if (AT(batch->tests, i)->is_wanted)
            measurement->regions.items[kept++] = measurement->regions.items[i];
        else
            tally_release(&measurement->regions.items[i].tally);
    }
    measurement->regions.count = kept;
    return true;
}
