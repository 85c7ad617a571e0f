/* Runs cases or tests in processes of their own, a few at a time, and shows how far they have come. Signals are passed
 * on to them. After one that asks profrun to end, no more are started. No process outlives the call. */
#pragma once

#include <sys/types.h>

#include "run/run_options.h"

typedef struct {
    const char *name;
    Indexes after;  /* the tasks that must have ended first */
    Strings locks;  /* no two that share one run at once */
    int64_t width;  /* how many jobs it counts as; 0 means 1 */
    bool is_serial; /* no other runs beside it */
    /* The result: */
    bool has_run;
    int status; /* or minus the signal that ended it */
    pid_t pid;  /* while it runs */
} Task;
typedef VECTOR(Task) Tasks;

typedef struct {
    const void *self;
    /* Runs in the task's process, and returns its status, or minus a signal to die of. */
    int (*run)(const void *self, size_t task);
    const char *noun; /* what a task is, such as "case" */
    /* As "3 of 20 tests done". With it, the end of a task gets no line of its own. It may be NULL, and may
     * give NULL while a task shows the progress itself. */
    const char *(*describe_progress)(const void *self, Arena *arena, size_t running);
    /* Either may be NULL. The first is asked just before a task would start. The second is told of its end, and returns
     * a line for a log, or NULL. */
    bool (*is_needless)(const void *self, size_t task);
    const char *(*take_ended)(const void *self, Arena *arena, size_t task);
} Work;

/* Returns the signal that interrupted it, or 0. */
int pool_run(Tasks tasks, Work work, const RunOptions *options);
