#include "engines/callgrind/idle_stop.h"

#include <math.h>
#include <sys/timerfd.h>

#include "base/clock.h"
#include "engines/callgrind/address_space.h"
#include "engines/callgrind/late_start.h"
#include "engines/callgrind/replay.h"

/* Seconds. */
static const double SOON = 2e-3, EAGERLY = 2e-4, MOST_PATIENCE = 1;

static double processor_time(const Image *image)
{
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(image->remote.pid, &clock) == 0)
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

static Usage usage_of(Image *image, int64_t instrumented_translations)
{
    const char *statistics = remote_monitor(&image->remote, "v.info stats");
    return (Usage){processor_time(image), statistic(statistics, "scheduler: "), statistic(statistics, "transtab: new "),
                   instrumented_translations};
}

/* valgrind runs one thread at a time, so the process's time passes no faster than the clock's. */
static void look_again(const Images *images, Image *image, double seconds)
{
    image->idle.has_asked = false;
    image->idle.patience = images->method->is_eager ? EAGERLY : SOON;
    image->idle.due = clock_now() + (images->method->is_eager ? EAGERLY : fmax(seconds, SOON));
}

static bool wants_to_stop(const Images *images, const Image *image)
{
    if (images->is_finished)
        return !image->is_armed && !image->is_done;
    return images->method->stops_when_idle && image->is_on && !image->idle.is_ruled_out;
}

static void ask(const Images *images, Image *image)
{
    IdleStop *idle = &image->idle;
    idle->has_asked =
        !replay_forbids_interrupts(image) && !collector_has_open_window(images->collector, image->remote.pid);
    if (idle->has_asked)
        remote_interrupt_quietly(&image->remote);
    idle->patience = fmin(fmax(2 * idle->patience, EAGERLY), idle->has_asked ? MOST_PATIENCE : 10 * SOON);
    idle->due = clock_now() + idle->patience;
}

void idle_stop_poll(Images *images)
{
    double next = INFINITY;
    EACH (item, images->all) {
        Image *image = *item;
        if (!wants_to_stop(images, image))
            continue;
        if (clock_now() >= image->idle.due)
            ask(images, image);
        next = fmin(next, image->idle.due);
    }
    /* Setting the timer also clears it. */
    struct itimerspec timer = {0};
    if (isfinite(next))
        timer.it_value = (struct timespec){(time_t)next, (long)(fmod(next, 1) * 1e9)};
    timerfd_settime(images->timer, TFD_TIMER_ABSTIME, &timer, NULL);
}

void idle_stop_finish(Images *images)
{
    images->is_finished = true;
    images->begins_on = false;
    EACH (image, images->all)
        (*image)->idle.due = 0;
}

void idle_stop_on_start(Images *images, Image *image)
{
    Usage usage = image->idle.pacing.stops ? usage_of(image, 0) : (Usage){.seconds = processor_time(image)};
    pacing_note_start(&image->idle.pacing, &usage);
    look_again(images, image, 0);
}

static void end_watch(Image *image)
{
    if (image->idle.is_watching)
        late_start_clear_triggers(image);
    image->idle.is_watching = false;
}

void idle_stop_rule_out(Image *image)
{
    end_watch(image);
    image->idle.is_ruled_out = true;
}

static bool has_open_trigger(const Method *method, const char *status)
{
    SCRATCH(arena);
    Strings symbols = status_functions(&arena, status, 0);
    EACH (symbol, symbols)
        if (table_get(&method->trigger_symbols, &(Name){intern(*symbol)}))
            return true;
    return false;
}

/* A stack that cannot be replayed now is likely to be there at the next entry too. */
static bool are_stacks_plain(const Images *images, Image *image)
{
    SCRATCH(arena);
    ThreadIds threads = remote_threads(&arena, &image->remote);
    EACH (thread, threads) {
        Stack stack = image_stack(&arena, images, image, *thread);
        if (stack.problem || stack.is_in_handler)
            return false;
    }
    return true;
}

static void switch_off(Images *images, Image *image, const Usage *usage)
{
    image->idle.is_watching = false;
    replay_cancel(image);
    image_switch(images, image, false);
    late_start_arm(images, image);
    pacing_note_stop(&image->idle.pacing, usage);
}

static void stop_for_good(Images *images, Image *image)
{
    look_again(images, image, 0);
    if (image_is_in_handler(images, image))
        return;
    end_watch(image);
    replay_cancel(image);
    if (image_is_instrumenting(image))
        image_switch(images, image, false);
    image->is_on = false;
    image->is_done = true;
}

static void back_off(const Images *images, Image *image)
{
    end_watch(image);
    look_again(images, image, pacing_interval(&image->idle.pacing, processor_time(image), image->idle.look_time));
}

/* No region is open. */
static void consider_stopping(Images *images, Image *image, Usage usage)
{
    IdleStop *idle = &image->idle;
    bool was_watching = idle->is_watching;
    if (!was_watching) {
        late_start_set_triggers(images, image);
        pacing_note_pause(&idle->pacing, &usage);
        idle->is_watching = true;
        idle->watched_since = usage.seconds;
    }
    double wait = fmax(pacing_wait(&idle->pacing, &usage),
                       idle->watched_since + pacing_quiet_time(&idle->pacing) - usage.seconds);
    if (!was_watching || (wait > 0 && !images->method->is_eager))
        look_again(images, image, wait);
    else if (are_stacks_plain(images, image))
        switch_off(images, image, &usage);
    else
        back_off(images, image);
}

static void look(Images *images, Image *image)
{
    double began = clock_now();
    const char *status = remote_monitor(&image->remote, "status internal");
    image->idle.look_time = clock_now() - began;
    if (!strstr(status, "instrumentation: on")) {
        idle_stop_rule_out(image); /* the program has switched it off */
    } else if (has_open_trigger(images->method, status)) {
        back_off(images, image);
    } else {
        /* callgrind forgets its blocks at each switch, so the distinct ones are really its translations. */
        consider_stopping(images, image, usage_of(image, status_figure(status, "distinct-bbs")));
        image->idle.look_time = clock_now() - began;
    }
}

void idle_stop_on_stop(Images *images, Image *image, bool is_busy)
{
    IdleStop *idle = &image->idle;
    if (!wants_to_stop(images, image))
        return;
    if (idle->is_watching && (is_busy || entry_at(image->triggers, image->stop.pc))) {
        back_off(images, image);
    } else if (idle->is_watching && image->stop.pc == image->loader_hook) {
        late_start_set_triggers(images, image);
    } else if (!is_busy && idle->has_asked && image->remote.is_interrupted && !replay_forbids_interrupts(image)) {
        if (images->is_finished)
            stop_for_good(images, image);
        else
            look(images, image);
    }
}
