#include "engines/callgrind/switching/stops.h"

#include <signal.h>

#include "base/clock.h"
#include "engines/callgrind/collecting/threads.h"
#include "engines/callgrind/switching/early_stop.h"
#include "engines/callgrind/switching/late_start.h"
#include "engines/callgrind/switching/replay.h"
#include "engines/callgrind/switching/start_requests.h"
#include "launch/procfs.h"

enum { HANDLER_RETRIES = 10, HANDLER_PAUSE = 5000 };

/* A process stops at signals until it has taken its first. From then on, profrun knows that a handler may be
 * running. */
static bool should_stop_at_signals(const Tracee *tracee)
{
    return !tracee->took_signal || late_start_has_breakpoints(tracee) || replay_needs_signals(tracee);
}

static void pass_signals(Tracee *tracee)
{
    tracee->stops_at_signals = should_stop_at_signals(tracee);
    remote_pass_signals(&tracee->remote, !tracee->stops_at_signals);
}

/* valgrind also reports signals that nobody handles. For these few, the kernel knows whether the program does. */
static bool has_no_handler(pid_t pid, int gdb_signal)
{
    SCRATCH(arena);
    static const int harmless[] = {[16] = SIGURG, [18] = SIGTSTP, [19] = SIGCONT, [20] = SIGCHLD, [28] = SIGWINCH};
    int number = (size_t)gdb_signal < COUNT_OF(harmless) ? harmless[gdb_signal] : 0;
    const char *caught = number ? strstr(procfs_read(&arena, pid, "status").data, "\nSigCgt:") : NULL;
    return caught && !(strtoull(caught + strlen("\nSigCgt:"), NULL, 16) >> (number - 1) & 1);
}

static void on_signal(Tracees *tracees, Tracee *tracee)
{
    tracees->any_took_signal = true;
    if (tracee->is_armed)
        late_start_on_signal(tracees, tracee);
    tracee->took_signal = true;
    replay_on_signal(tracees, tracee);
}

/* Returns whether the stop was a replay's. */
static bool on_trap(Tracees *tracees, Tracee *tracee)
{
    if (replay_on_breakpoint(tracees, tracee))
        return true;
    start_requests_on_breakpoint(tracees, tracee);
    if (tracee->is_armed)
        late_start_on_breakpoint(tracees, tracee);
    return false;
}

static void take_stop(Tracees *tracees, Tracee *tracee, const Stop *stop)
{
    tracee->stop = *stop;
    tracee->signal_to_deliver = stop->signal == GDB_SIGTRAP ? 0 : stop->signal;
    if (tracee->is_armed && tracees->is_finished)
        late_start_disarm(tracee);
    bool is_busy = false;
    if (stop->signal == GDB_SIGTRAP)
        is_busy = on_trap(tracees, tracee);
    else if ((is_busy = !has_no_handler(tracee->remote.pid, stop->signal)))
        on_signal(tracees, tracee);
    if (!is_busy)
        early_stop_on_stop(tracees, tracee);
}

static void resume(Tracee *tracee)
{
    if (tracee->stops_at_signals != should_stop_at_signals(tracee))
        pass_signals(tracee);
    unwinder_close(&tracee->unwinder); /* there may be too many processes to keep files open for each */
    remote_resume(&tracee->remote, tracee->signal_to_deliver);
    tracee->signal_to_deliver = 0;
}

/* Dumps at a child's start, to tell the collector which window the child was forked in, and which functions are open on
 * its one thread. */
static void dump_at_birth(Tracees *tracees, Tracee *tracee)
{
    SCRATCH(arena);
    const char *status = remote_monitor(&tracee->remote, "status internal");
    Strings open = status_functions(&arena, status, status_figure(status, "current-tid"));
    log_add(tracees->supervisor.log,
            remote_monitor(&tracee->remote, threads_birth_command(&arena, tracees->plan, open)));
}

static void inherit(Tracees *tracees, Tracee *tracee)
{
    pid_t parent = procfs_parent(tracee->remote.pid);
    threads_note_parent(tracees->collector, tracee->remote.pid, 0);
    if (tracee->is_on && tracees->plan->spans_threads)
        dump_at_birth(tracees, tracee);
    EACH (other, tracees->supervisor.remotes)
        if ((*other)->pid == parent) {
            threads_note_parent(tracees->collector, tracee->remote.pid, parent);
            replay_inherit(tracees, tracee, tracee_of(*other));
        }
}

static void switch_on_by_user(Tracees *tracees, Tracee *tracee)
{
    tracee_switch(tracees, tracee, true);
    tracee->chosen_start = "`profrun ctl start`";
    replay_threads(tracees, tracee, tracee->stop.pc);
}

static void prepare(void *self, Remote *remote, const Stop *stop)
{
    Tracees *tracees = self;
    Tracee *tracee = tracee_of(remote);
    tracee->stop = *stop;
    tracee->took_signal = tracees->any_took_signal; /* a child may be forked inside a handler */
    tracee->is_on = tracee_is_instrumenting(tracee);
    /* A forked child has all of its parent's counts. */
    remote_monitor(&tracee->remote, "zero");
    inherit(tracees, tracee);
    if (!tracee->is_on && tracees->begins_on)
        switch_on_by_user(tracees, tracee);
    if (!tracee->is_on && tracees->plan->beginning == BEGIN_LATE && !tracees->is_finished)
        late_start_arm(tracees, tracee);
    start_requests_watch(tracees, tracee);
    pass_signals(tracee);
    resume(tracee);
}

static void answer(void *self, Remote *remote, const Stop *stop)
{
    take_stop(self, tracee_of(remote), stop);
    resume(tracee_of(remote));
}

static void release(Remote *remote)
{
    replay_release(tracee_of(remote));
    unwinder_close(&tracee_of(remote)->unwinder);
}

const Handlers tracee_handlers = {sizeof(Tracee), prepare, answer, release};

static bool await_stop(Tracees *tracees, Tracee *tracee, double deadline)
{
    Stop stop;
    if (!remote_wait_for_stop(&tracee->remote, deadline, &stop))
        return false;
    take_stop(tracees, tracee, &stop);
    return true;
}

/* An interrupt must not be taken for a step of a replay. */
static bool interrupt(Tracees *tracees, Tracee *tracee, double deadline)
{
    while (replay_is_moving(tracee)) {
        if (!await_stop(tracees, tracee, deadline))
            return false;
        resume(tracee);
    }
    return remote_interrupt(&tracee->remote);
}

/* Waits until no replay and no signal handler is running. It stops waiting for a handler after a few tries: some
 * programs never return from one, and for them switching is harmless. */
static bool await_safe_moment(Tracees *tracees, Tracee *tracee, double deadline)
{
    for (int tries = 0; replay_is_moving(tracee) || (tries < HANDLER_RETRIES && tracee_is_in_handler(tracees, tracee));
         tries++) {
        resume(tracee);
        pause_microseconds(HANDLER_PAUSE);
        if (!interrupt(tracees, tracee, deadline) || !await_stop(tracees, tracee, deadline))
            return false;
    }
    return true;
}

static bool apply(Tracees *tracees, Tracee *tracee, Steering steering, double deadline)
{
    if (steering == STEER_DUMP) {
        tracee_dump(tracees, tracee);
        return !tracee->remote.problem;
    }
    tracee->is_on = tracee_is_instrumenting(tracee);
    if (tracee->is_on == (steering == STEER_ON))
        return !tracee->remote.problem;
    if (!await_safe_moment(tracees, tracee, deadline))
        return false;
    replay_cancel(tracee);
    if (steering == STEER_ON)
        switch_on_by_user(tracees, tracee);
    else
        tracee_switch(tracees, tracee, false);
    return !tracee->remote.problem;
}

size_t tracees_steer(Tracees *tracees, pid_t pid, Steering steering, double deadline, Strings *late)
{
    SCRATCH(arena);
    VECTOR(Tracee *) asked = {0};
    size_t obeyed = 0;
    /* All are interrupted first: waking a blocked one takes a tenth of a second. */
    EACH (remote, tracees->supervisor.remotes) {
        Tracee *tracee = tracee_of(*remote);
        if ((pid && tracee->remote.pid != pid) || tracee->is_armed)
            continue;
        tracee->early_stop.has_asked = false;
        interrupt(tracees, tracee, deadline);
        PUSH(&arena, asked, tracee);
    }
    EACH (tracee, asked) {
        if (await_stop(tracees, *tracee, deadline) && apply(tracees, *tracee, steering, deadline)) {
            resume(*tracee);
            obeyed++;
        } else if (!(*tracee)->remote.has_ended && late) {
            PUSH(tracees->job->arena, *late, format(tracees->job->arena, "%d", (*tracee)->remote.pid));
        }
    }
    return obeyed;
}
