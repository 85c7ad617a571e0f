#include "engines/callgrind/switching/early_stop.h"

#include <math.h>
#include <sys/timerfd.h>

#include "base/clock.h"
#include "engines/callgrind/switching/replay.h"

/* Seconds. */
static const double MIN_PATIENCE = 2e-3, MAX_PATIENCE = 1;

static bool wants_to_stop(const Tracees *tracees, const Tracee *tracee)
{
    return tracees->is_finished && !tracee->is_armed && !tracee->is_done;
}

void early_stop_begin(Tracees *tracees)
{
    tracees->is_finished = true;
    tracees->begins_on = false;
}

static void ask(Tracee *tracee)
{
    EarlyStop *stop = &tracee->early_stop;
    stop->has_asked = !replay_forbids_interrupts(tracee);
    if (stop->has_asked)
        remote_interrupt_quietly(&tracee->remote);
    stop->patience = fmin(fmax(2 * stop->patience, MIN_PATIENCE), MAX_PATIENCE);
    stop->due = clock_now() + stop->patience;
}

void early_stop_poll(Tracees *tracees)
{
    double next = INFINITY;
    EACH (remote, tracees->supervisor.remotes) {
        Tracee *tracee = tracee_of(*remote);
        if (!wants_to_stop(tracees, tracee))
            continue;
        if (clock_now() >= tracee->early_stop.due)
            ask(tracee);
        next = fmin(next, tracee->early_stop.due);
    }
    /* Setting the timer also clears it. */
    struct itimerspec timer = {0};
    if (isfinite(next))
        timer.it_value = (struct timespec){(time_t)next, (long)(fmod(next, 1) * 1e9)};
    timerfd_settime(tracees->timer, TFD_TIMER_ABSTIME, &timer, NULL);
}

void early_stop_on_stop(Tracees *tracees, Tracee *tracee)
{
    if (!wants_to_stop(tracees, tracee) || !tracee->early_stop.has_asked || !tracee->remote.is_interrupted ||
        replay_forbids_interrupts(tracee))
        return;
    tracee->early_stop.has_asked = false;
    if (tracee_is_in_handler(tracees, tracee))
        return;
    replay_cancel(tracee);
    if (tracee_is_instrumenting(tracee))
        tracee_switch(tracees, tracee, false);
    tracee->is_on = false;
    tracee->is_done = true;
}
