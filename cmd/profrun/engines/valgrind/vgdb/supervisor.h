/* Holds a connection to each process that runs under valgrind, whichever engine that is. A process waits at its start,
 * after exec and after fork, until the supervisor has attached to it. The engine says what to do there, and at each
 * later stop. */
#pragma once

#include "engines/valgrind/vgdb/remote.h"

/* What an engine does with its processes. It keeps each in a struct of `size` bytes that begins with the Remote. */
typedef struct {
    size_t size;
    /* These two must resume the process. */
    void (*on_attach)(void *self, Remote *remote, const Stop *stop);
    void (*on_stop)(void *self, Remote *remote, const Stop *stop);
    void (*release)(Remote *remote);
} Handlers;

/* Set the fields above `events`, and then call supervisor_open. Close the supervisor even if that fails. */
typedef struct {
    Arena *arena;
    const char *vgdb, *workspace; /* `vgdb` is NULL if there is no usable one */
    Log *log;
    const Processor *processor; /* may be NULL */
    const Handlers *handlers;
    void *self;
    int events; /* an epoll descriptor, with the log and each connection in it */
    VECTOR(Remote *) remotes;
    bool any_attached;
    const char *failure; /* the first; or NULL */
} Supervisor;

/* The log must be open. */
bool supervisor_open(Supervisor *supervisor, Error *error);
/* Makes `events` readable whenever this descriptor is. */
bool supervisor_watch(const Supervisor *supervisor, int fd, Error *error);
void supervisor_close(Supervisor *supervisor);

/* For a process that waits at its start. */
void supervisor_attach(Supervisor *supervisor, pid_t pid);
/* Answers the processes that have stopped, and forgets those that have ended. */
void supervisor_serve(Supervisor *supervisor);
/* Whether the pid is a relay, which is one of the supervisor's vgdb processes. `is_reaped` says that it must not be
 * signalled any more. */
bool supervisor_has_relay(Supervisor *supervisor, pid_t pid, bool is_reaped);
/* Whether vgdb failed while the program still waited before its first instruction, so that the program can be run again
 * without vgdb. */
bool supervisor_never_attached(const Supervisor *supervisor);

/* Wakes a blocked process that is not attached, with a monitor command. Returns the vgdb that does so, or -1. That vgdb
 * ends by itself once the process has answered. */
pid_t supervisor_wake(const Supervisor *supervisor, pid_t pid, const char *command);
