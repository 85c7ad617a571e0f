#include "engines/callgrind/images.h"

#include <signal.h>
#include <sys/epoll.h>

#include "base/clock.h"
#include "engines/callgrind/idle_stop.h"
#include "engines/callgrind/late_start.h"
#include "engines/callgrind/replay.h"
#include "engines/callgrind/start_requests.h"
#include "launch/procfs.h"

enum { LAST_GDB_SIGNAL = 0x97, HANDLER_RETRIES = 10, HANDLER_PAUSE = 5000 };

static void forget(Images *images, size_t index)
{
    Image *image = images->all.items[index];
    Remote *remote = &image->remote;
    /* vgdb also closes the connection at exec, and when the process is killed. */
    if (remote->problem && !remote->has_ended && !images->failure)
        images->failure =
            format(images->job->arena, "profrun lost control of process %d: %s", remote->pid, remote->problem);
    if (remote->socket >= 0)
        epoll_ctl(images->events, EPOLL_CTL_DEL, remote->socket, NULL);
    replay_release(image);
    unwinder_close(&image->unwinder);
    remote_close(remote);
    free(image);
    images->all.items[index] = images->all.items[--images->all.count];
}

/* Until its first signal, a process stops at each: that is how profrun knows that a handler may run. */
static bool should_stop_at_signals(const Image *image)
{
    return !image->took_signal || late_start_has_triggers(image) || replay_needs_signals(image);
}

static void pass_signals(Image *image)
{
    SCRATCH(arena);
    Text numbers = {.arena = &arena};
    image->stops_at_signals = should_stop_at_signals(image);
    for (unsigned number = 1; number <= LAST_GDB_SIGNAL; number++)
        if (!image->stops_at_signals || number == GDB_SIGTRAP)
            text_printf(&numbers, "%s%x", numbers.length ? ";" : "", number);
    remote_tell(&image->remote, "QPassSignals:%s", text_string(&numbers));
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

static void on_signal(Images *images, Image *image)
{
    images->any_took_signal = true;
    if (image->is_armed)
        late_start_on_signal(images, image);
    image->took_signal = true;
    replay_on_signal(images, image);
}

/* Returns whether the stop was a replay's. */
static bool on_trap(Images *images, Image *image)
{
    if (replay_on_breakpoint(images, image))
        return true;
    start_requests_on_breakpoint(images, image);
    if (image->is_armed)
        late_start_on_breakpoint(images, image);
    return false;
}

static void take_stop(Images *images, Image *image, const Stop *stop)
{
    image->stop = *stop;
    image->signal_to_deliver = stop->signal == GDB_SIGTRAP ? 0 : stop->signal;
    if (image->is_armed && (images->is_finished || image->is_stopped_by_user))
        late_start_disarm(image);
    bool was_armed = image->is_armed, is_busy = false;
    if (stop->signal == GDB_SIGTRAP)
        is_busy = on_trap(images, image);
    else if ((is_busy = !has_no_handler(image->remote.pid, stop->signal)))
        on_signal(images, image);
    if (was_armed && image->is_on)
        idle_stop_on_start(images, image);
    else
        idle_stop_on_stop(images, image, is_busy);
}

static void resume(Image *image)
{
    if (image->stops_at_signals != should_stop_at_signals(image))
        pass_signals(image);
    unwinder_close(&image->unwinder); /* there may be too many processes to keep files open for each */
    remote_resume(&image->remote, image->signal_to_deliver);
    image->signal_to_deliver = 0;
}

static const Processor *processor_of(const Program *program)
{
    return program->objects.count ? program->objects.items[0]->processor : NULL;
}

/* Tells the collector at once of a window that a child is born in, and of what its one thread has open. */
static void dump_at_birth(Images *images, Image *image)
{
    SCRATCH(arena);
    const char *status = remote_monitor(&image->remote, "status internal");
    Strings open = status_functions(&arena, status, status_figure(status, "current-tid"));
    log_add(images->log, remote_monitor(&image->remote, lanes_birth_command(&arena, images->method, open)));
}

static void inherit(Images *images, Image *image)
{
    pid_t parent = procfs_parent(image->remote.pid);
    if (image->is_on && images->method->spans_threads)
        dump_at_birth(images, image);
    EACH (other, images->all)
        if ((*other)->remote.pid == parent) {
            image->has_begun |= (*other)->has_begun && images->method->stops_when_idle;
            image->idle.is_ruled_out = (*other)->idle.is_ruled_out;
            replay_inherit(images, image, *other);
        }
}

static void switch_on_by_user(Images *images, Image *image)
{
    image_switch(images, image, true);
    image->chosen_start = "`profrun ctl start`";
    replay_threads(images, image, image->stop.pc);
}

static void prepare(Images *images, Image *image)
{
    image->has_begun = image->is_on = image_is_instrumenting(image);
    /* A forked child has all of its parent's counts. */
    remote_monitor(&image->remote, "zero");
    inherit(images, image);
    if (images->begins_on)
        idle_stop_rule_out(image);
    if (!image->is_on && images->begins_on)
        switch_on_by_user(images, image);
    if (!image->is_on && images->method->beginning == BEGIN_LATE && !images->is_finished)
        late_start_arm(images, image);
    if (image->is_on)
        idle_stop_on_start(images, image);
    start_requests_watch(images, image);
    pass_signals(image);
    resume(image);
}

void images_attach(Images *images, pid_t pid)
{
    for (size_t i = images->all.count; i-- > 0;)
        if (images->all.items[i]->remote.pid == pid)
            forget(images, i);
    Image *image = calloc(1, sizeof *image);
    if (!image) {
        images->failure = "out of memory";
        return;
    }
    image->remote = (Remote){.pid = pid, .log = images->log, .processor = processor_of(images->job->program)};
    image->took_signal = images->any_took_signal; /* a child may be forked inside a handler */
    PUSH(images->job->arena, images->all, image);
    if (remote_open(&image->remote, images->method->valgrind.vgdb, images->job->workspace, &image->stop)) {
        images->any_attached = true;
        epoll_ctl(images->events, EPOLL_CTL_ADD, image->remote.socket, &(struct epoll_event){.events = EPOLLIN});
        prepare(images, image);
    } else if (procfs_mentions(pid, "cmdline", images->job->workspace)) {
        image->remote.has_ended = false; /* it would wait for ever */
        kill(pid, SIGKILL);
    }
    if (image->remote.problem)
        forget(images, images->all.count - 1);
}

void images_serve(Images *images)
{
    for (size_t i = images->all.count; i-- > 0;) {
        Image *image = images->all.items[i];
        Stop stop;
        if (remote_wait_for_stop(&image->remote, 0, &stop)) {
            take_stop(images, image, &stop);
            resume(image);
        }
        if (image->remote.problem)
            forget(images, i);
    }
}

void images_close(Images *images)
{
    while (images->all.count)
        forget(images, 0);
    EACH (object, images->opened)
        object_close(*object);
    images->opened.count = 0;
}

bool images_have_relay(Images *images, pid_t pid, bool is_reaped)
{
    EACH (image, images->all)
        if ((*image)->remote.relay == pid) {
            (*image)->remote.relay = is_reaped ? 0 : pid;
            return true;
        }
    return false;
}

static bool await_stop(Images *images, Image *image, double deadline)
{
    Stop stop;
    if (!remote_wait_for_stop(&image->remote, deadline, &stop))
        return false;
    take_stop(images, image, &stop);
    return true;
}

/* An interrupt must not be taken for a step of a replay. */
static bool interrupt(Images *images, Image *image, double deadline)
{
    while (replay_is_moving(image)) {
        if (!await_stop(images, image, deadline))
            return false;
        resume(image);
    }
    return remote_interrupt(&image->remote);
}

/* Some programs never return from a handler, and for them switching is harmless, so this gives up. */
static bool await_safe_moment(Images *images, Image *image, double deadline)
{
    for (int tries = 0; replay_is_moving(image) || (tries < HANDLER_RETRIES && image_is_in_handler(images, image));
         tries++) {
        resume(image);
        pause_microseconds(HANDLER_PAUSE);
        if (!interrupt(images, image, deadline) || !await_stop(images, image, deadline))
            return false;
    }
    return true;
}

static bool apply(Images *images, Image *image, Steering steering, double deadline)
{
    if (steering == STEER_DUMP) {
        image_dump(images, image);
        return !image->remote.problem;
    }
    idle_stop_rule_out(image);
    image->is_on = image_is_instrumenting(image);
    if (image->is_on == (steering == STEER_ON))
        return !image->remote.problem;
    if (!await_safe_moment(images, image, deadline))
        return false;
    replay_cancel(image);
    if (steering == STEER_ON)
        switch_on_by_user(images, image);
    else
        image_switch(images, image, false);
    return !image->remote.problem;
}

/* While idle stop has it off, a process holds no counts, and what it is told can wait until it next stops. */
static void steer_paused(Image *image, Steering steering)
{
    if (steering == STEER_DUMP)
        return;
    image->idle.is_ruled_out = true;
    image->is_stopped_by_user = steering == STEER_OFF;
}

size_t images_steer(Images *images, pid_t pid, Steering steering, double deadline, Strings *late)
{
    SCRATCH(arena);
    VECTOR(Image *) asked = {0};
    size_t obeyed = 0;
    /* All are interrupted first: waking a blocked one takes a tenth of a second. */
    EACH (item, images->all) {
        Image *image = *item;
        if (pid && image->remote.pid != pid)
            continue;
        if (image_is_paused(image)) {
            steer_paused(image, steering);
            obeyed++;
        } else if (!image->is_armed) {
            image->is_stopped_by_user = false;
            image->idle.has_asked = false;
            interrupt(images, image, deadline);
            PUSH(&arena, asked, image);
        }
    }
    EACH (image, asked) {
        if (await_stop(images, *image, deadline) && apply(images, *image, steering, deadline)) {
            resume(*image);
            obeyed++;
        } else if (!(*image)->remote.has_ended && late) {
            PUSH(images->job->arena, *late, format(images->job->arena, "%d", (*image)->remote.pid));
        }
    }
    return obeyed;
}
