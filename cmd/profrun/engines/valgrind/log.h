/* valgrind's log, which all its processes write to one pipe. It is how profrun learns of dumps and of new processes, in
 * the order that they happened. When profrun falls behind, the full pipe holds the program back, so dumps never pile up
 * on the disk.
 *
 * valgrind never closes the descriptor that it first gets for its log. So profrun gives it a descriptor in the range
 * that valgrind hides from the program. The program then finds its own descriptors as they would be in a plain run. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "base/error.h"
#include "engines/valgrind/complaints.h"

typedef enum {
    LOG_BEGAN,       /* a program, at the start or after exec */
    LOG_WAITING,     /* for vgdb: such a program, or a forked child */
    LOG_LOADED,      /* `text` is an object's path */
    LOG_PLACED,      /* that object, with --trace-redir: `text` is "LINKED_ADDRESS, avma ADDRESS" */
    LOG_NOTE,        /* `text` is from a library that profrun has preloaded */
    LOG_SUMMED,      /* DHAT's file is whole */
    LOG_DUMPING,     /* `text` ends with the reason */
    LOG_DUMP_FILE,   /* `text` is its name in the workspace */
    LOG_DUMPED,      /* those files are whole */
    LOG_ZEROED,      /* by the program */
    LOG_SWITCHED_ON, /* by the program */
    LOG_SWITCHED_OFF,
    LOG_REPLAY_BEGAN, /* until it ends, dumps hold profrun's artificial calls and not the program's */
    LOG_REPLAY_ENDED,
} LogKind;

typedef struct {
    LogKind kind;
    pid_t pid;
    const char *text; /* valid until the next call */
} LogEvent;

typedef struct {
    Arena arena;
    int fd, writer; /* `writer` stays open, so that `fd` never reads end of file */
    FILE *kept;     /* valgrind.log: all but the routine lines */
    const char *kept_path;
    Text partial, queue, current;
    size_t queue_start;
    Complaints complaints;
} Log;

bool log_open(Log *log, const char *workspace, Error *error);
/* The descriptor on which valgrind finds the log. */
int log_descriptor(void);
/* Puts the log on that descriptor. Call this in the child that is about to exec valgrind. */
void log_hand_over(const Log *log, bool follows_exec);
void log_close(Log *log);
/* Queues what the pipe holds. Returns whether that was anything. */
bool log_drain(Log *log);
/* Queues what a monitor command printed, which does not go to the pipe. */
void log_add(Log *log, const char *lines);
/* Queues LOG_REPLAY_BEGAN or LOG_REPLAY_ENDED, behind all that the stopped process has written. */
void log_note_replay(Log *log, pid_t pid, bool has_begun);
bool log_next(Log *log, LogEvent *event);
