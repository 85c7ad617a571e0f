#include "profgrind/tests.h"

#include "profgrind/counts.h"
#include "profgrind/heap.h"
#include "profgrind/regions.h"
#include "profgrind/turns.h"

enum { TESTS_REGION = 0 };

typedef struct TestVisit {
    UInt depth;
    Call *call; /* NULL while it is paused */
    bool is_inherited;
} TestVisit;

static TestVisit of_process;
static UInt running; /* on so many threads */

static bool spans_threads(void)
{
    return plan.settings.tests_threads == TESTS_OF_ALL_THREADS;
}

static TestVisit *own_visit(void)
{
    if (!spans_threads() && !self->test)
        self->test = VG_(calloc)("profgrind.test", 1, sizeof *self->test);
    return spans_threads() ? &of_process : self->test;
}

static void resume(TestVisit *visit)
{
    if (!visit->call)
        visit->call = regions_open_timed(TESTS_REGION, spans_threads() ? NULL : self);
}

static void pause(TestVisit *visit, void (*close)(Call *call))
{
    if (visit->call)
        close(visit->call);
    visit->call = NULL;
}

static void begin(TestVisit *visit, const Function *function)
{
    regions_report();
    if (running++ == 0) {
        heap_report(TESTS_REGION);
        heap_forget(TESTS_REGION);
    }
    counts_add_number(ENTRY_TEST_BEGAN, function->entry - function->bias);
    counts_send();
    self->has_begun_test = true;
    visit->is_inherited = false;
    if (plan.settings.tests_threads == TESTS_OF_SPAWNED_THREADS)
        regions_take_spawned_threads(TESTS_REGION);
    resume(visit);
    turns_on_opening(TESTS_REGION);
}

static void end(TestVisit *visit)
{
    pause(visit, regions_close_timed);
    running--;
    if (!visit->is_inherited) {
        counts_add(ENTRY_TEST_ENDED, 0);
        counts_send();
    }
}

void tests_step(Step step, const Function *function)
{
    TestVisit *visit = own_visit();
    if (step == STEP_BEGIN && visit->depth++ == 0)
        begin(visit, function);
    if (visit->depth == 0)
        return;
    if (step == STEP_END && --visit->depth == 0)
        end(visit);
    if (step == STEP_RESTART || step == STEP_PAUSE)
        pause(visit, step == STEP_RESTART ? regions_cancel_timed : regions_close_timed);
    if (step == STEP_RESTART || step == STEP_RESUME)
        resume(visit);
}

void tests_after_fork(void)
{
    of_process.is_inherited = true;
    EACH_THREAD (thread)
        if (thread->test)
            thread->test->is_inherited = true;
}

void tests_end_thread(void)
{
    if (self->test)
        pause(self->test, regions_close_timed);
}
