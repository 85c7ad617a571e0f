#include "engines/valgrind/vgdb/supervisor.h"

#include <errno.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/process.h"

bool supervisor_watch(const Supervisor *supervisor, int fd, Error *error)
{
    return epoll_ctl(supervisor->events, EPOLL_CTL_ADD, fd, &(struct epoll_event){.events = EPOLLIN}) == 0 ||
           FAIL(error, "cannot watch valgrind: %s", strerror(errno));
}

bool supervisor_open(Supervisor *supervisor, Error *error)
{
    supervisor->events = epoll_create1(EPOLL_CLOEXEC);
    return supervisor_watch(supervisor, supervisor->log->fd, error);
}

static void forget(Supervisor *supervisor, size_t index)
{
    Remote *remote = supervisor->remotes.items[index];
    if (!supervisor->failure)
        supervisor->failure = remote_failure(supervisor->arena, remote);
    if (remote->socket >= 0)
        epoll_ctl(supervisor->events, EPOLL_CTL_DEL, remote->socket, NULL);
    supervisor->handlers->release(remote);
    remote_close(remote);
    free(remote);
    supervisor->remotes.items[index] = supervisor->remotes.items[--supervisor->remotes.count];
}

void supervisor_close(Supervisor *supervisor)
{
    while (supervisor->remotes.count)
        forget(supervisor, 0);
    if (supervisor->events > 0)
        close(supervisor->events);
}

void supervisor_attach(Supervisor *supervisor, pid_t pid)
{
    for (size_t i = supervisor->remotes.count; i-- > 0;)
        if (supervisor->remotes.items[i]->pid == pid)
            forget(supervisor, i);
    Remote *remote = calloc(1, supervisor->handlers->size);
    if (!remote) {
        supervisor->failure = "out of memory";
        return;
    }
    *remote = (Remote){.pid = pid, .log = supervisor->log, .processor = supervisor->processor};
    PUSH(supervisor->arena, supervisor->remotes, remote);
    Stop stop;
    Error ignored;
    if (remote_attach(remote, supervisor->vgdb, supervisor->workspace, &stop)) {
        supervisor->any_attached = true;
        supervisor_watch(supervisor, remote->socket, &ignored); /* without it, a stop is only noticed later */
        supervisor->handlers->on_attach(supervisor->self, remote, &stop);
    }
    if (remote->problem)
        forget(supervisor, supervisor->remotes.count - 1);
}

void supervisor_serve(Supervisor *supervisor)
{
    for (size_t i = supervisor->remotes.count; i-- > 0;) {
        Remote *remote = supervisor->remotes.items[i];
        Stop stop;
        if (remote_wait_for_stop(remote, 0, &stop))
            supervisor->handlers->on_stop(supervisor->self, remote, &stop);
        if (remote->problem)
            forget(supervisor, i);
    }
}

bool supervisor_has_relay(Supervisor *supervisor, pid_t pid, bool is_reaped)
{
    EACH (remote, supervisor->remotes)
        if ((*remote)->relay == pid) {
            (*remote)->relay = is_reaped ? 0 : pid;
            return true;
        }
    return false;
}

bool supervisor_never_attached(const Supervisor *supervisor)
{
    return supervisor->failure && !supervisor->any_attached && !supervisor->log->complaints.failure;
}

pid_t supervisor_wake(const Supervisor *supervisor, pid_t pid, const char *command)
{
    SCRATCH(arena);
    Error ignored;
    const char *argv[] = {supervisor->vgdb,
                          format(&arena, "--pid=%d", pid),
                          format(&arena, "--vgdb-prefix=%s/vgdb", supervisor->workspace),
                          "--max-invoke-ms=10",
                          command,
                          NULL};
    return process_start(
        &(Spawn){.argv = argv, .input = STREAM_NULL, .output = STREAM_NULL, .errors = STREAM_NULL, .own_session = true},
        &ignored);
}
