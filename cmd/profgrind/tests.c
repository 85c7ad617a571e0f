#include "profgrind/tests.h"

#include "profgrind/counts.h"
#include "profgrind/enrolment.h"
#include "profgrind/forks.h"
#include "profgrind/heap.h"
#include "profgrind/regions.h"
#include "profgrind/stopwatch.h"
#include "profgrind/turns.h"

enum { TESTS_REGION = 0, MAX_NAME_SIZE = 1 << 16 };

typedef struct TestVisit {
    UInt depth;
    Call *call; /* NULL while it does not count */
    const Function *function;
    const Thread *thread;
    Stopwatch watch;
    bool is_paused, is_inherited, was_joined;
} TestVisit;

static TestVisit of_process;
static UInt running; /* the number of tests that are open */
static bool is_last_unreported;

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

static void stop_counting(TestVisit *visit, void (*close)(Call *call))
{
    if (visit->call)
        close(visit->call);
    visit->call = NULL;
}

/* A benchmark's own clock goes on while the suite's is paused. */
static void update_counting(TestVisit *visit)
{
    bool is_timed = plan.settings.timing == TIMED_WHOLE ? !visit->is_paused : visit->watch.started_at != 0;
    if (!is_timed || (plan.settings.warm_up && !laps_are_counting()))
        stop_counting(visit, regions_close_timed);
    else if (!visit->call)
        visit->call = regions_open_timed(TESTS_REGION, spans_threads() ? NULL : self);
}

static void drop_what_was_kept(void)
{
    account_clear(lasting_account(TESTS_REGION));
    heap_forget(TESTS_REGION);
}

static void report_beginning(const Function *function, const Enrolled *enrolled)
{
    static char name[MAX_NAME_SIZE], group[MAX_NAME_SIZE];
    read_program_text(enrolled ? enrolled->name : 0, name, sizeof name);
    read_program_text(enrolled ? enrolled->group : 0, group, sizeof group);
    SizeT name_size = VG_(strlen)(name) + 1;
    TestEntry *entry = counts_add(ENTRY_TEST_BEGAN, sizeof *entry + name_size + VG_(strlen)(group) + 1);
    *entry = (TestEntry){object_number(function), function->entry - function->bias};
    VG_(strcpy)(VG_(strcpy)((char *)(entry + 1), name) + name_size, group);
    counts_send();
}

static void report_last_test(void)
{
    regions_report();
    if (!running)
        heap_report(TESTS_REGION);
    for (UInt i = 0; !running && i < plan.settings.region_count; i++)
        heap_forget(i);
    is_last_unreported = false;
}

static void begin(TestVisit *visit, Function *function, const Enrolled *enrolled)
{
    report_last_test();
    running++;
    report_beginning(function, enrolled);
    self->has_begun_test = true;
    *visit = (TestVisit){.depth = 1, .function = function, .thread = self};
    if (plan.settings.tests_threads == TESTS_OF_SPAWNED_THREADS)
        regions_take_spawned_threads(TESTS_REGION);
    if (plan.settings.warm_up)
        laps_begin(function);
    update_counting(visit);
    turns_on_opening(TESTS_REGION);
}

static void end(TestVisit *visit)
{
    bool is_timed = plan.settings.timing != TIMED_WHOLE;
    stop_counting(visit, is_timed ? regions_cancel_timed : regions_close_timed);
    UInt flags = (plan.settings.warm_up && !laps_hold() ? LACKS_LAP : 0) |
                 (is_timed && !stopwatch_holds(&visit->watch) ? LACKS_TIMING : 0) |
                 (visit->was_joined ? WAS_JOINED : 0);
    laps_end();
    running--;
    if (visit->is_inherited)
        return;
    is_last_unreported = true;
    if (plan.settings.region_count > 1)
        regions_report();
    for (UInt i = TESTS_REGION + 1; !running && i < plan.settings.region_count; i++)
        heap_report(i);
    counts_add_number(ENTRY_TEST_ENDED, flags);
    counts_send();
}

/* A function that was once enrolled as a test may later be called as an ordinary function. */
static void begin_or_nest(TestVisit *visit, Function *function)
{
    if (visit->depth) {
        visit->depth++;
        visit->was_joined |= function == visit->function;
        return;
    }
    const Enrolled *enrolled = enrolment_find(function);
    if (enrolled || !function->entry_roles->is_enrolled)
        begin(visit, function, enrolled);
}

void tests_step(Step step)
{
    TestVisit *visit = own_visit();
    if (step == STEP_NONE || visit->depth == 0)
        return;
    if (step == STEP_END) {
        if (--visit->depth == 0)
            end(visit);
        return;
    }
    if (step == STEP_RESTART && plan.settings.timing == TIMED_WHOLE)
        stop_counting(visit, regions_cancel_timed);
    if (step == STEP_RESTART && plan.settings.warm_up && !laps_are_of(frame_function(self->cursor.top)))
        laps_begin(frame_function(self->cursor.top));
    visit->is_paused = step == STEP_PAUSE;
    update_counting(visit);
}

/* Under TIMED_BY_INNER_CLOCK, the loop is in the function that reads the clock, and not in the suite's own function.
 * Other loops may run before it. */
static void look_for_laps_here(const Stopwatch *before)
{
    Function *function = frame_function(self->cursor.top);
    if (plan.settings.warm_up && plan.settings.timing == TIMED_BY_INNER_CLOCK && !laps_hold() &&
        (!before->own_depth || !laps_are_of(function)))
        laps_begin(function);
}

void tests_on_clock(void)
{
    TestVisit *visit = own_visit();
    if (!visit->depth || visit->thread != self || plan.settings.timing == TIMED_WHOLE)
        return;
    Stopwatch before = visit->watch;
    Reading reading = stopwatch_read(&visit->watch);
    if (reading == READING_STARTS || reading == READING_STOPS_OTHER)
        stop_counting(visit, regions_cancel_timed);
    if (reading == READING_STARTS)
        look_for_laps_here(&before);
    if (reading == READING_STOPS_FIRST)
        account_clear(lasting_account(TESTS_REGION));
    update_counting(visit);
}

void tests_on_entry(const RoleSet *roles, Function *function)
{
    UInt habits = roles->plan.habits;
    if (habits & TAKES_ARGUMENTS)
        forks_serve();
    if (roles->plan.enrolment.name || roles->plan.enrolment.rows)
        enrolment_take(&roles->plan.enrolment, function);
    if ((habits & (TAKES_ITERATIONS | HOLDS_ITERATIONS)) && plan.settings.warm_up && !running)
        laps_raise_iterations(habits);
    if (habits & READS_CLOCK)
        tests_on_clock();
    if (habits & TAKES_TIME)
        stopwatch_report(&own_visit()->watch);
    if (roles->plan.at_entry == STEP_BEGIN)
        begin_or_nest(own_visit(), function);
    else
        tests_step(roles->plan.at_entry);
}

/* criterion has loops of its own around what it times, such as the one that drops the results. */
void tests_on_block(LapBlock *block)
{
    TestVisit *visit = own_visit();
    if (!visit->depth || (plan.settings.timing == TIMED_BY_INNER_CLOCK && !visit->watch.started_at))
        return;
    if (laps_on_block(block)) {
        stop_counting(visit, regions_close_timed);
        drop_what_was_kept();
    }
    update_counting(visit);
}

void tests_before_fork(void)
{
    if (is_last_unreported && !running)
        report_last_test();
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
        stop_counting(self->test, regions_close_timed);
}
