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
    return collector->job->tests->threads == TEST_THREADS_SPAWNED && collector->tests.begun &&
           thread->number != MAIN_THREAD && !thread->has_begun_test && !step_of(collector, trigger, &symbol);
}

static bool pause_counting(Collector *collector, const ThreadState *thread, Error *error)
{
    thread->accounts[0].is_window_open = false;
    return tally_move(pending_of(collector, AT(collector->regions, 0), thread), &thread->accounts[0].call, error);
}

static bool begin(Collector *collector, ThreadState *thread, Name symbol, Error *error)
{
    if (!test_order_continues(&collector->tests, (uintptr_t)symbol))
        EACH (other, collector->threads)
            if (!pause_counting(collector, other, error))
                return false;
    if (!test_order_begin(&collector->tests, (uintptr_t)symbol, NULL, error))
        return false;
    thread->has_begun_test = true;
    thread->accounts[0].is_inherited = false;
    thread->accounts[0].is_window_open = !test_order_is_over(&collector->tests);
    return true;
}

bool tests_follow(Collector *collector, ThreadState *thread, const char *trigger, Error *error)
{
    const char *symbol;
    ThreadAccount *account = &thread->accounts[0];
    Step step = step_of(collector, trigger, &symbol);
    if (step == STEP_BEGIN) {
        PUSH(&thread->arena, account->visits, (Visit){intern(symbol), true});
        if (account->visits.count > 1 && collector->tests.function == (uintptr_t)intern(symbol))
            collector->tests.run.reports |= WAS_JOINED;
        return account->visits.count > 1 || begin(collector, thread, intern(symbol), error);
    }
    if (account->visits.count == 0)
        return true;
    if (step == STEP_RESTART)
        tally_release(&account->call);
    if (step == STEP_RESTART || step == STEP_RESUME)
        account->is_window_open = !test_order_is_over(&collector->tests);
    if (step == STEP_END && --account->visits.count == 0) {
        if (!account->is_inherited)
            test_order_end(&collector->tests, 0);
        return pause_counting(collector, thread, error);
    }
    return step != STEP_PAUSE || pause_counting(collector, thread, error);
}

bool tests_finish(Collector *collector, Error *error)
{
    return accounts_end_all(collector, error) && test_order_finish(&collector->tests, error);
}
