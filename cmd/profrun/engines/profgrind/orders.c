#include "engines/profgrind/orders.h"

#include <poll.h>
#include <signal.h>

#include "base/clock.h"
#include "engines/profgrind/notices.h"
#include "launch/control.h"

/* In seconds. A running process finds an order far sooner than BLOCKED_AFTER. */
static const double BLOCKED_AFTER = 0.05, LAST_ORDER_DEADLINE = 30, TICK = 0.01;

void orders_follow(const Orders *orders)
{
    while (log_drain(orders->supervisor->log))
        for (LogEvent event; log_next(orders->supervisor->log, &event);)
            continue;
    counts_reader_follow(orders->reader);
}

static bool is_meant(const CountedProcess *process, pid_t pid)
{
    SCRATCH(arena);
    return process->is_running && !process->is_at_exec && !process->is_guest && !process->only_forks &&
           (!pid || process->pid == pid) && procfs_read(&arena, (pid_t)process->pid, "cmdline").length > 0;
}

typedef VECTOR(pid_t) Pids;

static Pids find_meant(Arena *arena, const CountsReader *reader, pid_t pid)
{
    Pids pids = {0};
    EACH_ROW (const CountedProcess, process, reader->processes)
        if (is_meant(process, pid))
            PUSH(arena, pids, (pid_t)process->pid);
    return pids;
}

static bool owes_answer(const CountsReader *reader, pid_t pid)
{
    const CountedProcess *process = table_get(&reader->processes, &(int64_t){pid});
    return is_meant(process, pid) && process->obeyed < reader->plan_file->orders;
}

/* Leaves in `late` those that have not answered the last order. */
static void await_answers(const Orders *orders, Pids *late, double deadline)
{
    const CountsReader *reader = orders->reader;
    do {
        poll(&(struct pollfd){orders->supervisor->log->fd, POLLIN, 0}, 1,
             milliseconds_until(MIN(deadline, clock_now() + TICK)));
        orders_follow(orders);
        KEEP_THOSE(*late, pid, owes_answer(reader, *pid));
    } while (late->count && !reader->has_failed && clock_now() < deadline);
}

static bool order_and_wait(const Orders *orders, PlanOrder order, double deadline, Error *error)
{
    SCRATCH(arena);
    CountsReader *reader = orders->reader;
    Pids late = find_meant(&arena, reader, (pid_t)order.pid), wakers = {0};
    if (!plan_file_order(reader->plan_file, order, error))
        return false;
    await_answers(orders, &late, MIN(deadline, clock_now() + BLOCKED_AFTER));
    for (size_t i = 0; orders->supervisor->vgdb && i < late.count; i++)
        PUSH(&arena, wakers, supervisor_wake(orders->supervisor, late.items[i], PROFGRIND_WAKE_COMMAND));
    await_answers(orders, &late, wakers.count ? deadline : MIN(deadline, clock_now() + 1));
    /* A vgdb that has woken its process detaches by itself. If any process has not answered, all are told to end. */
    EACH (waker, wakers)
        if (*waker > 0 && late.count)
            kill(*waker, SIGTERM);
    Strings names = {0};
    EACH (pid, late)
        PUSH(&arena, names, format(&arena, "%d", *pid));
    if (reader->has_failed)
        return FAIL(error, "%s", reader->failure.message);
    return !late.count ||
           FAIL(error, "no answer came before the deadline from process %s; it may be stopped, or %s",
                join_some(&arena, names, 8),
                wakers.count ? "ptrace may be forbidden here" : "blocked, and no usable vgdb was found to wake it");
}

void orders_save_counts(const Orders *orders)
{
    Error ignored;
    order_and_wait(orders, (PlanOrder){.kind = ORDER_END}, clock_now() + LAST_ORDER_DEADLINE, &ignored);
}

static bool report_status(const CountsReader *reader, Error *answer)
{
    Text text = {.arena = reader->job->arena};
    EACH_ROW (const CountedProcess, process, reader->processes)
        if (is_meant(process, 0))
            text_printf(&text, "process %lld: instrumentation is %s\n", (long long)process->pid,
                        process->has_finished ? "off, since every region has its count"
                        : process->is_started ? "on"
                                              : "off");
    error_set(answer, 0, "%s", text.length ? text_string(&text) : "no process is running under valgrind yet\n");
    return true;
}

static bool switch_counting(CountsReader *reader, pid_t pid, bool is_on, Error *error)
{
    if (!plan_file_order(reader->plan_file, (PlanOrder){is_on ? ORDER_START : ORDER_STOP, (uint32_t)pid}, error))
        return false;
    EACH_ROW (CountedProcess, process, reader->processes)
        if (is_meant(process, pid)) {
            reader->measurement->switches += process->is_started != is_on;
            process->is_started = is_on;
        }
    reader->begins_started = pid ? reader->begins_started : is_on;
    reader->has_started |= is_on;
    reader->measurement->is_switched_off = !reader->begins_started && !is_on;
    if (is_on)
        measurement_note_beginning(reader->measurement, "profrun ctl start", "it was asked for");
    return true;
}

static bool carry_out(const Orders *orders, const ControlRequest *request, Error *answer)
{
    static const char *const done[] = {"instrumentation is on in", "instrumentation is off in", "",
                                       "the counts are zero in"};
    SCRATCH(arena);
    CountsReader *reader = orders->reader;
    if (request->action == CONTROL_STATUS)
        return report_status(reader, answer);
    bool switches = request->action == CONTROL_START || request->action == CONTROL_STOP;
    if (switches && (reader->plan->counting.uses_markers || markers_have_appeared(reader)))
        return FAIL(answer, "the program's markers start and stop this run");
    size_t count = find_meant(&arena, reader, request->pid).count;
    if (count == 0)
        return request->pid
                   ? FAIL(answer, "process %d is not one of this run's; `profrun ctl status` lists them", request->pid)
                   : FAIL(answer, "no process is running under valgrind");
    if (!(switches ? switch_counting(reader, request->pid, request->action == CONTROL_START, answer)
                   : order_and_wait(orders,
                                    (PlanOrder){request->action == CONTROL_ZERO ? ORDER_ZERO : ORDER_REPORT,
                                                (uint32_t)request->pid},
                                    request->deadline, answer)))
        return false;
    if (!switches)
        markers_settle_calls(reader->markers, request->action == CONTROL_DUMP);
    if (request->action == CONTROL_DUMP) {
        counts_reader_update_names(reader);
        return counting_answer_dump(&reader->books, request->pid, request->label, answer);
    }
    if (request->action == CONTROL_ZERO)
        books_zero(&reader->books, request->pid, EVERY_THREAD);
    error_set(answer, 0, "%s %s\n", done[request->action], counted(&arena, (int64_t)count, "process"));
    return true;
}

/* Until the program has started there is nothing to steer, so requests wait for that. */
void orders_answer_requests(const Orders *orders, int listener)
{
    ControlRequest request;
    for (int client; orders->reader->processes.count && (client = control_accept(listener, &request)) >= 0;) {
        Error answer = {0};
        orders_follow(orders);
        carry_out(orders, &request, &answer);
        control_answer(client, &answer);
    }
}
