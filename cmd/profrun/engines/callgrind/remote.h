/* A connection to one process's gdbserver, through vgdb.
 *
 * It stays open for the life of the process: valgrind sleeps for 100 ms after each detach. Once something
 * fails, `problem` is set and every later call fails at once, so a run of calls needs only one check. */
#pragma once

#include "engines/callgrind/log.h"
#include "engines/callgrind/packet.h"
#include "symbols/processor.h"

typedef struct {
    Arena arena;
    pid_t pid, relay;
    int socket;
    Log *log;                   /* is drained during every wait, or the process could block on it */
    const Processor *processor; /* may be NULL */
    Text inbox, reply;
    const char *problem;
    bool has_ended; /* the process, or its image; that is no fault */
} Remote;

/* `pid`, `log` and `processor` must be set. Waits for the process to stop at its start. */
bool remote_open(Remote *remote, const char *vgdb, const char *workspace, Stop *stop);
void remote_close(Remote *remote);

/* These need the process to be stopped. */
__attribute__((format(printf, 2, 3))) bool remote_tell(Remote *remote, const char *format, ...);
/* Returns what the command printed, or NULL. It is valid until the next call. */
const char *remote_monitor(Remote *remote, const char *command);
bool remote_read_memory(Remote *remote, uint64_t address, void *bytes, size_t length);
/* An entry of the auxiliary vector, or 0. */
uint64_t remote_auxiliary(Remote *remote, uint64_t type);
typedef VECTOR(Stop) Stops;
/* Where each thread stands. `stopped` is the one that reported the stop, and comes last. */
Stops remote_threads(Arena *arena, Remote *remote, const Stop *stopped);
bool remote_jump(Remote *remote, uint64_t thread, uint64_t address);
bool remote_set_breakpoint(Remote *remote, uint64_t address, bool set);
/* Delivers the signal, unless it is 0. */
bool remote_resume(Remote *remote, int signal);

/* These need it to be running. Missing the deadline is no `problem`. */
bool remote_interrupt(Remote *remote);
bool remote_wait_for_stop(Remote *remote, double deadline, Stop *stop);
