#include "engines/profgrind/steering.h"

#include <poll.h>

#include "base/clock.h"
#include "base/process.h"
#include "launch/control.h"

/* Seconds. A process that runs finds an order far sooner than the first. */
static const double BLOCKED_AFTER = 0.05, LAST_ORDER_DEADLINE = 30, TICK = 0.01;

void steering_follow(const Steering *steering)
{
    while (log_drain(steering->log))
        for (LogEvent event; log_next(steering->log, &event);)
            continue;
    collector_follow(steering->collector);
}

static bool is_meant(const CountedProcess *process, pid_t pid)
{
    SCRATCH(arena);
    return process->is_running && !process->is_at_exec && (!pid || process->pid == pid) &&
           procfs_read(&arena, (pid_t)process->pid, "cmdline").length > 0;
}

typedef VECTOR(pid_t) Pids;

static Pids find_meant(Arena *arena, const Collector *collector, pid_t pid)
{
    Pids pids = {0};
    EACH_ROW (const CountedProcess, process, collector->processes)
        if (is_meant(process, pid))
            PUSH(arena, pids, (pid_t)process->pid);
    return pids;
}

static bool owes_answer(const Collector *collector, pid_t pid)
{
    const CountedProcess *process = table_get(&collector->processes, &(int64_t){pid});
    return is_meant(process, pid) && process->obeyed < collector->plan_file->orders;
}

static pid_t start_waking(Arena *arena, const Collector *collector, pid_t pid)
{
    Error ignored;
    const char *argv[] = {collector->plan->valgrind.vgdb,
                          format(arena, "--pid=%d", pid),
                          format(arena, "--vgdb-prefix=%s/vgdb", collector->plan_file->execution->workspace),
                          "--max-invoke-ms=10",
                          PROFGRIND_WAKE_COMMAND,
                          NULL};
    return process_start(
        &(Spawn){.argv = argv, .input = STREAM_NULL, .output = STREAM_NULL, .errors = STREAM_NULL, .own_session = true},
        &ignored);
}

/* Leaves in `late` those that have not answered the last order. */
static void await_answers(const Steering *steering, Pids *late, double deadline)
{
    const Collector *collector = steering->collector;
    do {
        poll(&(struct pollfd){steering->log->fd, POLLIN, 0}, 1, milliseconds_until(MIN(deadline, clock_now() + TICK)));
        steering_follow(steering);
        KEEP_THOSE(*late, pid, owes_answer(collector, *pid));
    } while (late->count && !collector->has_failed && clock_now() < deadline);
}

static bool order_and_wait(const Steering *steering, PlanOrder order, double deadline, Error *error)
{
    SCRATCH(arena);
    Collector *collector = steering->collector;
    Pids late = find_meant(&arena, collector, (pid_t)order.pid), wakers = {0};
    if (!plan_file_order(collector->plan_file, order, error))
        return false;
    await_answers(steering, &late, MIN(deadline, clock_now() + BLOCKED_AFTER));
    for (size_t i = 0; collector->plan->valgrind.vgdb && i < late.count; i++)
        PUSH(&arena, wakers, start_waking(&arena, collector, late.items[i]));
    await_answers(steering, &late, wakers.count ? deadline : MIN(deadline, clock_now() + 1));
    /* A vgdb that has woken its process lets go of it by itself. One that has not is asked to. */
    EACH (waker, wakers)
        if (*waker > 0 && late.count)
            kill(*waker, SIGTERM);
    Strings names = {0};
    EACH (pid, late)
        PUSH(&arena, names, format(&arena, "%d", *pid));
    if (collector->has_failed)
        return FAIL(error, "%s", collector->failure.message);
    return !late.count ||
           FAIL(error, "no answer came before the deadline from process %s; it may be stopped, or %s",
                join_some(&arena, names, 8),
                wakers.count ? "ptrace may be forbidden here" : "blocked, and no usable vgdb was found to wake it");
}

void steering_save_counts(const Steering *steering)
{
    Error ignored;
    order_and_wait(steering, (PlanOrder){.kind = ORDER_END}, clock_now() + LAST_ORDER_DEADLINE, &ignored);
}

static bool report_status(const Collector *collector, Error *answer)
{
    Text text = {.arena = collector->job->arena};
    EACH_ROW (const CountedProcess, process, collector->processes)
        if (is_meant(process, 0))
            text_printf(&text, "process %lld: instrumentation is %s\n", (long long)process->pid,
                        process->has_finished ? "off, since every region has its count"
                        : process->is_started ? "on"
                                              : "off");
    error_set(answer, 0, "%s", text.length ? text_string(&text) : "no process is running under valgrind yet\n");
    return true;
}

static bool switch_counting(Collector *collector, pid_t pid, bool is_on, Error *error)
{
    if (!plan_file_order(collector->plan_file, (PlanOrder){is_on ? ORDER_START : ORDER_STOP, (uint32_t)pid}, error))
        return false;
    EACH_ROW (CountedProcess, process, collector->processes)
        if (is_meant(process, pid)) {
            collector->measurement->switches += process->is_started != is_on;
            process->is_started = is_on;
        }
    collector->begins_started = pid ? collector->begins_started : is_on;
    collector->has_started |= is_on;
    if (is_on)
        measurement_note_beginning(collector->measurement, "profrun ctl start", "it was asked for");
    return true;
}

static bool carry_out(const Steering *steering, const ControlRequest *request, Error *answer)
{
    static const char *const done[] = {"instrumentation is on in", "instrumentation is off in", "",
                                       "the counts are zero in"};
    SCRATCH(arena);
    Collector *collector = steering->collector;
    if (request->action == CONTROL_STATUS)
        return report_status(collector, answer);
    bool switches = request->action == CONTROL_START || request->action == CONTROL_STOP;
    if (switches && (collector->plan->counting.uses_markers || markers_have_appeared(collector)))
        return FAIL(answer, "the program's markers start and stop this run");
    size_t count = find_meant(&arena, collector, request->pid).count;
    if (count == 0)
        return request->pid
                   ? FAIL(answer, "process %d is not one of this run's; `profrun ctl status` lists them", request->pid)
                   : FAIL(answer, "no process is running under valgrind");
    if (!(switches ? switch_counting(collector, request->pid, request->action == CONTROL_START, answer)
                   : order_and_wait(steering, (PlanOrder){ORDER_REPORT, (uint32_t)request->pid}, request->deadline, answer)))
        return false;
    if (!switches)
        markers_settle_calls(collector->markers, request->action == CONTROL_DUMP);
    if (request->action == CONTROL_DUMP) {
        collector_update_names(collector);
        return counting_answer_dump(&collector->books, request->pid, request->label, answer);
    }
    if (request->action == CONTROL_ZERO)
        books_zero(&collector->books, request->pid, EVERY_THREAD);
    error_set(answer, 0, "%s %s\n", done[request->action], counted(&arena, (int64_t)count, "process"));
    return true;
}

/* Until the program has started there is nothing to steer, so requests wait for that. */
void steering_answer_requests(const Steering *steering, int listener)
{
    ControlRequest request;
    for (int client; steering->collector->processes.count && (client = control_accept(listener, &request)) >= 0;) {
        Error answer = {0};
        steering_follow(steering);
        carry_out(steering, &request, &answer);
        control_answer(client, &answer);
    }
}
