/* A connection to one process's gdbserver, through vgdb.
 *
 * It stays open for the life of the process: valgrind sleeps for 100 ms after each detach. Once something
 * fails, `problem` is set and every later call fails at once, so a run of calls needs only one check. */
#pragma once

#include "base/table.h"
#include "engines/valgrind/log.h"
#include "engines/valgrind/vgdb/packet.h"
#include "symbols/processor.h"

typedef struct {
    Arena arena;
    pid_t pid, relay;
    int socket;
    const char *fifo;           /* from vgdb to valgrind */
    Log *log;                   /* is drained during every wait, or the process could block on it */
    const Processor *processor; /* may be NULL */
    Text inbox, outbox, reply;
    Table breakpoints;
    size_t unanswered;   /* requests of remote_tell */
    bool is_interrupted; /* since it was last resumed */
    const char *problem;
    bool has_ended; /* by exit or by exec, which is not a failure */
} Remote;

/* In GDB's order. */
typedef struct {
    uint64_t values[REGISTER_COUNT];
} Registers;

typedef VECTOR(uint64_t) ThreadIds;

/* `pid`, `log` and `processor` must be set. Waits for the process to stop at its start. If that fails, the process is
 * killed, or it would wait for ever. */
bool remote_attach(Remote *remote, const char *vgdb, const char *workspace, Stop *stop);
/* What went wrong; NULL if nothing did, or the process only ended. */
const char *remote_failure(Arena *arena, const Remote *remote);
void remote_close(Remote *remote);

/* These need the process to be stopped. */

/* Queues a request whose answer is "OK". It goes out with the next that needs an answer, which saves a round trip. */
__attribute__((format(printf, 2, 3))) void remote_tell(Remote *remote, const char *format, ...);
/* Returns what the command printed, or "" after a problem. It is valid until the next call. */
const char *remote_monitor(Remote *remote, const char *command);
bool remote_read_memory(Remote *remote, uint64_t address, void *bytes, size_t length);
/* An entry of the auxiliary vector, or 0. */
uint64_t remote_auxiliary(Remote *remote, uint64_t type);
ThreadIds remote_threads(Arena *arena, Remote *remote);
Registers remote_registers(Remote *remote, uint64_t thread);
typedef enum {
    THREAD_GONE,
    THREAD_YIELDING, /* it only waits for its turn, and can be moved */
    THREAD_BUSY,     /* it is in a system call, or is the one that stopped */
} SchedulerState;
SchedulerState remote_scheduler_state(Remote *remote, uint64_t thread);
void remote_move(Remote *remote, uint64_t thread, uint64_t pc, uint64_t sp);
/* Breakpoints are counted, since several modules may want one address. */
void remote_hold_breakpoint(Remote *remote, uint64_t address);
void remote_release_breakpoint(Remote *remote, uint64_t address);
/* Lets every signal through to the program without a stop; or with false, only SIGTRAP. */
void remote_pass_signals(Remote *remote, bool passes_all);
/* Delivers the signal, unless it is 0. */
bool remote_resume(Remote *remote, int signal);

/* These need the process to be running. A missed deadline does not set `problem`. */

/* Wakes a process that is blocked, whose system call may then fail with EINTR. */
bool remote_interrupt(Remote *remote);
/* Stops the process when it next runs. The request can be lost, so repeat it until a stop comes. */
void remote_interrupt_quietly(Remote *remote);
bool remote_wait_for_stop(Remote *remote, double deadline, Stop *stop);
