/* Runs tasks, such as cases or tests, in processes of their own, a few at a time, and shows their progress. Signals are
 * forwarded to the tasks. After a signal that asks profrun to end, no more tasks are started. No process outlives
 * pool_run. */
#pragma once

#include <sys/types.h>

#include "run/run_options.h"

typedef struct {
    const char *name;
    Indexes after;  /* the tasks that must have ended first */
    Strings locks;  /* tasks that share a lock never run at once */
    int64_t width;  /* how many jobs it counts as; 0 means 1 */
    bool is_serial; /* no other task runs at the same time */
    /* The result: */
    bool has_run;
    int status; /* or minus the signal that ended it */
    pid_t pid;  /* while it runs */
} Task;
typedef VECTOR(Task) Tasks;

typedef struct {
    const void *self;
    /* Runs in the task's process. Returns its exit status, or minus the signal that the process is to die of. */
    int (*run)(const void *self, size_t task);
    const char *noun; /* what a task is, such as "case" */
    /* Optional. Returns a text such as "3 of 20 tests done", or NULL while a task shows its own progress. If this
     * function is given, the pool prints no line of its own when a task ends. */
    const char *(*describe_progress)(const void *self, Arena *arena, size_t running);
    /* Both are optional. `is_needless` is called just before a task would start, and returns true to skip it.
     * `take_ended` is called when a task has ended, and returns a line to print, or NULL. */
    bool (*is_needless)(const void *self, size_t task);
    const char *(*take_ended)(const void *self, Arena *arena, size_t task);
} Work;

/* Returns the signal that interrupted it, or 0. */
int pool_run(Tasks tasks, Work work, const RunOptions *options);
