#include "engines/callgrind/collecting/tests.h"

#include "engines/callgrind/collecting/accounts.h"

enum { MAIN_THREAD = 1 };

static Step step_of(const Collector *collector, const char *trigger, const char **symbol)
{
    const char *entered = after(trigger, "--dump-before=");
    *symbol = entered ? entered : after(trigger, "--dump-after=");
    const Hook *hook = hooks_find(&AT(collector->plan->regions, 0)->target->hooks, *symbol);
    return !hook ? STEP_NONE : entered ? hook->at_entry : hook->at_exit;
}

bool tests_want_dump(const Collector *collector, const ThreadState *thread, const char *trigger)
{
    const char *symbol;
    if (thread->accounts[0].is_window_open)
        return true;
    return collector->job->tests->threads == TEST_THREADS_SPAWNED && collector->progress.begun &&
           thread->number != MAIN_THREAD && !thread->has_begun_test && !step_of(collector, trigger, &symbol);
}

bool tests_are_over(const Collector *collector)
{
    const TestBatch *batch = collector->job->tests;
    return collector->progress.begun > batch->tests.count;
}

static bool hand_over(Collector *collector, Error *error)
{
    TestProgress *progress = &collector->progress;
    if (progress->begun == 0 || tests_are_over(collector))
        return true;
    const Test *test = AT(collector->job->tests->tests, progress->begun - 1);
    MeasuredRegion measured = {test->name, .tally.calls = test->iterations};
    if (progress->running)
        measured.why_empty = "it never reached its end: it left its loop early, or ended the program";
    return accounts_hand_over(collector, measured, error);
}

static bool is_same_test(const Collector *collector, Name symbol)
{
    const TestBatch *batch = collector->job->tests;
    const TestProgress *progress = &collector->progress;
    if (progress->begun == 0 || tests_are_over(collector))
        return false;
    if (progress->threads < AT(batch->tests, progress->begun - 1)->threads)
        return true;
    return batch->tests.count == 1 ? !batch->may_repeat : batch->reenters && symbol == progress->symbol;
}

static bool begin(Collector *collector, ThreadState *thread, Name symbol, Error *error)
{
    TestProgress *progress = &collector->progress;
    if (!is_same_test(collector, symbol)) {
        if (!hand_over(collector, error))
            return false;
        *progress = (TestProgress){.begun = progress->begun + 1, .symbol = symbol};
    }
    thread->has_begun_test = true;
    thread->accounts[0].is_inherited = false;
    thread->accounts[0].is_window_open = !tests_are_over(collector);
    progress->threads++;
    progress->running++;
    return true;
}

static bool pause_counting(ThreadAccount *account, Error *error)
{
    account->is_window_open = false;
    return tally_move(&account->pending, &account->call, error);
}

bool tests_follow(Collector *collector, ThreadState *thread, const char *trigger, Error *error)
{
    const char *symbol;
    ThreadAccount *account = &thread->accounts[0];
    Step step = step_of(collector, trigger, &symbol);
    if (step == STEP_BEGIN) {
        PUSH(&thread->arena, account->visits, (Visit){intern(symbol), true});
        return account->visits.count > 1 || begin(collector, thread, intern(symbol), error);
    }
    if (account->visits.count == 0)
        return true;
    if (step == STEP_RESTART)
        tally_release(&account->call);
    if (step == STEP_RESTART || step == STEP_RESUME)
        account->is_window_open = !tests_are_over(collector);
    if (step == STEP_END && --account->visits.count == 0) {
        collector->progress.running -= !account->is_inherited;
        return pause_counting(account, error);
    }
    return step != STEP_PAUSE || pause_counting(account, error);
}

static void give_up(Collector *collector)
{
    const TestBatch *batch = collector->job->tests;
    Measurement *measurement = collector->measurement;
    Arena *arena = collector->job->arena;
    const char *why =
        batch->tests.count == 1
            ? "its function never ran: the suite passed over it, or it is registered in a way that profrun does not "
              "know"
            : format(arena, "its process was to run %s, and %s began, so they cannot be told apart",
                     counted(arena, (int64_t)batch->tests.count, "test"),
                     tests_are_over(collector) ? "more" : with_commas(arena, (int64_t)collector->progress.begun));
    measurement_release(measurement);
    measurement->regions.count = 0;
    EACH (test, batch->tests)
        PUSH(arena, measurement->regions, (MeasuredRegion){test->name, .why_empty = why});
}

bool tests_finish(Collector *collector, Error *error)
{
    const TestBatch *batch = collector->job->tests;
    Measurement *measurement = collector->measurement;
    if (!accounts_end_all(collector, error) || !hand_over(collector, error))
        return false;
    if (collector->progress.begun != batch->tests.count && !(tests_are_over(collector) && batch->tests.count == 1))
        give_up(collector);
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
