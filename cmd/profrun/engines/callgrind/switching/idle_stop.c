#include "engines/callgrind/switching/idle_stop.h"

#include <math.h>
#include <sys/timerfd.h>

#include "base/clock.h"
#include "engines/callgrind/switching/address_space.h"
#include "engines/callgrind/switching/late_start.h"
#include "engines/callgrind/switching/replay.h"

/* Seconds. */
static const double SOON = 2e-3, EAGERLY = 2e-4, MAX_PATIENCE = 1;

static double processor_time(const Tracee *tracee)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(tracee->remote.pid, &clock) == 0)
        clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

/* The figure after a label in valgrind's statistics, such as "scheduler: 1,234 event checks". */
static int64_t statistic(const char *statistics, const char *label)
{
    SCRATCH(arena);
    const char *line = strstr(statistics, label);
    return line ? strtoll(replaced(&arena, line + strlen(label), ",", ""), NULL, 10) : 0;
}

static Usage usage_of(Tracee *tracee, int64_t instrumented_translations)
{
    const char *statistics = remote_monitor(&tracee->remote, "v.info stats");
    return (Usage){processor_time(tracee), statistic(statistics, "scheduler: "),
                   statistic(statistics, "transtab: new "), instrumented_translations};
}

/* valgrind runs one thread at a time, so the process's time passes no faster than the clock's. */
static void look_again(const Tracees *tracees, Tracee *tracee, double seconds)
{
    tracee->idle.has_asked = false;
    tracee->idle.patience = tracees->plan->is_eager ? EAGERLY : SOON;
    tracee->idle.due = clock_now() + (tracees->plan->is_eager ? EAGERLY : fmax(seconds, SOON));
}

static bool wants_to_stop(const Tracees *tracees, const Tracee *tracee)
{
    if (tracees->is_finished)
        return !tracee->is_armed && !tracee->is_done;
    return tracees->plan->stops_when_idle && tracee->is_on && !tracee->idle.is_ruled_out;
}

static void ask(const Tracees *tracees, Tracee *tracee)
{
    IdleStop *idle = &tracee->idle;
    idle->has_asked =
        !replay_forbids_interrupts(tracee) && !collector_has_open_window(tracees->collector, tracee->remote.pid);
    if (idle->has_asked)
        remote_interrupt_quietly(&tracee->remote);
    idle->patience = fmin(fmax(2 * idle->patience, EAGERLY), idle->has_asked ? MAX_PATIENCE : 10 * SOON);
    idle->due = clock_now() + idle->patience;
}

void idle_stop_poll(Tracees *tracees)
{
    double next = INFINITY;
    EACH (item, tracees->all) {
        Tracee *tracee = *item;
        if (!wants_to_stop(tracees, tracee))
            continue;
        if (clock_now() >= tracee->idle.due)
            ask(tracees, tracee);
        next = fmin(next, tracee->idle.due);
    }
    /* Setting the timer also clears it. */
    struct itimerspec timer = {0};
    if (isfinite(next))
        timer.it_value = (struct timespec){(time_t)next, (long)(fmod(next, 1) * 1e9)};
    timerfd_settime(tracees->timer, TFD_TIMER_ABSTIME, &timer, NULL);
}

void idle_stop_finish(Tracees *tracees)
{
    tracees->is_finished = true;
    tracees->begins_on = false;
    EACH (tracee, tracees->all)
        (*tracee)->idle.due = 0;
}

void idle_stop_on_start(Tracees *tracees, Tracee *tracee)
{
    Usage usage = tracee->idle.pacing.stops ? usage_of(tracee, 0) : (Usage){.seconds = processor_time(tracee)};
    pacing_note_start(&tracee->idle.pacing, &usage);
    look_again(tracees, tracee, 0);
}

static void end_watch(Tracee *tracee)
{
    if (tracee->idle.is_watching)
        late_start_clear_triggers(tracee);
    tracee->idle.is_watching = false;
}

void idle_stop_rule_out(Tracee *tracee)
{
    end_watch(tracee);
    tracee->idle.is_ruled_out = true;
}

static bool has_open_trigger(const CallgrindPlan *plan, const char *status)
{
    SCRATCH(arena);
    Strings symbols = status_functions(&arena, status, 0);
    EACH (symbol, symbols)
        if (table_get(&plan->trigger_symbols, &(Name){intern(*symbol)}))
            return true;
    return false;
}

/* A stack that cannot be replayed now is likely to be there at the next entry too. */
static bool are_stacks_plain(const Tracees *tracees, Tracee *tracee)
{
    SCRATCH(arena);
    ThreadIds threads = remote_threads(&arena, &tracee->remote);
    EACH (thread, threads) {
        Stack stack = tracee_stack(&arena, tracees, tracee, *thread);
        if (stack.problem || stack.is_in_handler)
            return false;
    }
    return true;
}

static void switch_off(Tracees *tracees, Tracee *tracee, const Usage *usage)
{
    tracee->idle.is_watching = false;
    replay_cancel(tracee);
    tracee_switch(tracees, tracee, false);
    late_start_arm(tracees, tracee);
    pacing_note_stop(&tracee->idle.pacing, usage);
}

static void stop_for_good(Tracees *tracees, Tracee *tracee)
{
    look_again(tracees, tracee, 0);
    if (tracee_is_in_handler(tracees, tracee))
        return;
    end_watch(tracee);
    replay_cancel(tracee);
    if (tracee_is_instrumenting(tracee))
        tracee_switch(tracees, tracee, false);
    tracee->is_on = false;
    tracee->is_done = true;
}

static void back_off(const Tracees *tracees, Tracee *tracee)
{
    end_watch(tracee);
    look_again(tracees, tracee, pacing_interval(&tracee->idle.pacing, processor_time(tracee), tracee->idle.look_time));
}

/* No region is open. */
static void consider_stopping(Tracees *tracees, Tracee *tracee, Usage usage)
{
    IdleStop *idle = &tracee->idle;
    bool was_watching = idle->is_watching;
    if (!was_watching) {
        late_start_set_triggers(tracees, tracee);
        pacing_note_pause(&idle->pacing, &usage);
        idle->is_watching = true;
        idle->watched_since = usage.seconds;
    }
    double wait = fmax(pacing_wait(&idle->pacing, &usage),
                       idle->watched_since + pacing_quiet_time(&idle->pacing) - usage.seconds);
    if (!was_watching || (wait > 0 && !tracees->plan->is_eager))
        look_again(tracees, tracee, wait);
    else if (are_stacks_plain(tracees, tracee))
        switch_off(tracees, tracee, &usage);
    else
        back_off(tracees, tracee);
}

static void look(Tracees *tracees, Tracee *tracee)
{
    double began = clock_now();
    const char *status = remote_monitor(&tracee->remote, "status internal");
    tracee->idle.look_time = clock_now() - began;
    if (!strstr(status, "instrumentation: on")) {
        idle_stop_rule_out(tracee); /* the program has switched it off */
    } else if (has_open_trigger(tracees->plan, status)) {
        back_off(tracees, tracee);
    } else {
        /* callgrind forgets its blocks at each switch, so the distinct ones are really its translations. */
        consider_stopping(tracees, tracee, usage_of(tracee, status_figure(status, "distinct-bbs")));
        tracee->idle.look_time = clock_now() - began;
    }
}

void idle_stop_on_stop(Tracees *tracees, Tracee *tracee, bool is_busy)
{
    IdleStop *idle = &tracee->idle;
    if (!wants_to_stop(tracees, tracee))
        return;
    if (idle->is_watching && (is_busy || entry_at(tracee->triggers, tracee->stop.pc))) {
        back_off(tracees, tracee);
    } else if (idle->is_watching && tracee->stop.pc == tracee->loader_hook) {
        late_start_set_triggers(tracees, tracee);
    } else if (!is_busy && idle->has_asked && tracee->remote.is_interrupted && !replay_forbids_interrupts(tracee)) {
        if (tracees->is_finished)
            stop_for_good(tracees, tracee);
        else
            look(tracees, tracee);
    }
}
