/* valgrind's log, which all its processes write to one FIFO. It is how profrun learns of dumps and of new
 * processes, in the order that they happened. When profrun falls behind, the full FIFO holds the program
 * back, so dumps never pile up on the disk. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/text.h"

typedef enum {
    LOG_BEGAN,       /* a program, at the start or after exec */
    LOG_WAITING,     /* for vgdb: such a program, or a forked child */
    LOG_LOADED,      /* `text` is an object's path */
    LOG_DUMP_FILE,   /* `text` is its name in the workspace */
    LOG_DUMPED,      /* those files are whole */
    LOG_ZEROED,      /* by the program */
    LOG_SWITCHED_ON, /* by the program */
    LOG_SWITCHED_OFF,
    LOG_REPLAY_BEGAN, /* until it ends, dumps hold profrun's doing and not the program's */
    LOG_REPLAY_ENDED,
} LogKind;

typedef struct {
    LogKind kind;
    pid_t pid;
    const char *text; /* valid until the next call */
} LogEvent;

typedef struct {
    Arena arena;
    int fd;
    FILE *kept; /* valgrind.log: all but the routine lines */
    const char *kept_path;
    Text partial, queue, current;
    size_t queue_start;
    const char *failure; /* in plain words: why valgrind gave up; or NULL */
    Strings warnings;
} Log;

bool log_open(Log *log, const char *workspace, Error *error);
void log_close(Log *log);
/* Queues what the FIFO holds. */
void log_drain(Log *log);
/* Queues what a monitor command printed, which does not go to the FIFO. */
void log_add(Log *log, const char *lines);
/* Queues LOG_REPLAY_BEGAN or LOG_REPLAY_ENDED, behind all that the stopped process has written. */
void log_note_replay(Log *log, pid_t pid, bool has_begun);
bool log_next(Log *log, LogEvent *event);
