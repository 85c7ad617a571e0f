#include "engines/callgrind/images.h"

#include <signal.h>
#include <sys/epoll.h>

#include "base/clock.h"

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
    remote_close(remote);
    free(image);
    images->all.items[index] = images->all.items[--images->all.count];
}

/* Until its first signal, a process stops at each: that is how profrun knows that a handler may run. */
static void pass_signals(Image *image)
{
    SCRATCH(arena);
    Text numbers = {.arena = &arena};
    bool stops = !image->took_signal || image_has_triggers(image);
    for (unsigned number = 1; number <= LAST_GDB_SIGNAL; number++)
        if (!stops || number == GDB_SIGTRAP)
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

static void take_stop(Images *images, Image *image, const Stop *stop)
{
    image->stop = *stop;
    if (stop->signal != GDB_SIGTRAP) {
        image->signal_to_deliver = stop->signal;
        if (has_no_handler(image->remote.pid, stop->signal))
            return;
        images->any_took_signal = true;
    }
    if (image->is_armed)
        late_start_on_stop(images, image);
    image->took_signal |= stop->signal != GDB_SIGTRAP;
    pass_signals(image);
}

static void resume(Image *image)
{
    remote_resume(&image->remote, image->signal_to_deliver);
    image->signal_to_deliver = 0;
}

static const Processor *processor_of(const Program *program)
{
    return program->objects.count ? program->objects.items[0]->processor : NULL;
}

static bool is_instrumenting(Remote *remote)
{
    const char *state = remote_monitor(remote, "instrumentation");
    return state && strstr(state, "instrumentation: on");
}

static void prepare(Images *images, Image *image)
{
    image->is_on = is_instrumenting(&image->remote);
    /* A forked child has all of its parent's counts. */
    remote_monitor(&image->remote, "zero");
    if (!image->is_on && images->begins_on)
        image->is_on = remote_monitor(&image->remote, "instrumentation on") != NULL;
    if (!image->is_on && images->method->beginning == BEGIN_LATE && !images->is_finished)
        late_start_arm(images, image);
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
    EACH (loader, images->loaders)
        object_close(*loader);
    images->loaders.count = 0;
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

/* Some programs never return from a handler, and for them switching is harmless, so this gives up. */
static bool leave_handlers(Images *images, Image *image, double deadline)
{
    for (int tries = 0; tries < HANDLER_RETRIES && image_is_in_handler(image); tries++) {
        resume(image);
        pause_microseconds(HANDLER_PAUSE);
        if (!remote_interrupt(&image->remote) || !await_stop(images, image, deadline))
            return false;
    }
    return true;
}

static void dump(Images *images, Image *image)
{
    const char *output = remote_monitor(&image->remote, "dump");
    log_add(images->log, output ? output : "");
}

static bool apply(Images *images, Image *image, Steering steering, double deadline)
{
    Remote *remote = &image->remote;
    if (steering == STEER_DUMP) {
        dump(images, image);
        return !remote->problem;
    }
    image->is_on = is_instrumenting(remote);
    if (image->is_on == (steering == STEER_ON))
        return !remote->problem;
    if (!leave_handlers(images, image, deadline))
        return false;
    image->is_on = steering == STEER_ON;
    remote_monitor(remote, image->is_on ? "instrumentation on" : "instrumentation off");
    /* Unless it is zeroed, callgrind's record of the last dump outlives the switch, and later costs wrap. */
    if (!image->is_on && !images->is_finished) {
        dump(images, image);
        remote_monitor(remote, "zero");
    }
    return !remote->problem;
}

size_t images_steer(Images *images, pid_t pid, Steering steering, double deadline, Strings *late)
{
    SCRATCH(arena);
    VECTOR(Image *) asked = {0};
    /* All are interrupted first: waking a blocked one takes a tenth of a second. */
    EACH (image, images->all)
        if ((!pid || (*image)->remote.pid == pid) && !(*image)->is_armed && remote_interrupt(&(*image)->remote))
            PUSH(&arena, asked, *image);
    size_t obeyed = 0;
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
