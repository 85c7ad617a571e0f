/* One execution of a job: what exists only while the program runs. The caller makes it. The engine adds to
 * `launch.environment`, and keeps its files in the workspace, which is removed afterwards. */
#pragma once

#include "costs/costs.h"
#include "engines/job.h"
#include "launch/launch.h"

/* A part of a region that gets a file of its own: a thread, a process, a call or a labelled dump. */
typedef struct {
    const char *region, *label;
    const Costs *costs;
    Count calls;    /* or UNKNOWN_CALLS */
    bool is_urgent; /* someone is waiting to read it */
} RegionPart;

/* Writes each part to its file as it arrives, so that parts never pile up in memory. */
typedef struct {
    void *self;
    /* Returns the file's path, or NULL. */
    const char *(*add)(void *self, const RegionPart *part, Error *error);
} PartStore;

typedef struct {
    const Job *job;
    const char *workspace;
    Launch launch;
    PartStore parts;
} Execution;

/* A path in the workspace, of the same length in every run: the environment's size moves the stack. */
const char *execution_fixed_length_path(const Execution *execution, const char *name);
/* Makes a file of zeros, and maps it, shared. NULL if that fails. */
void *execution_share(const Execution *execution, const char *path, size_t size, Error *error);
/* NAME=VALUE sets one of the program's variables, and NAME alone removes it. */
void execution_set_variable(Execution *execution, const char *setting);
/* Puts one of profrun's own libraries into LD_PRELOAD. */
bool execution_preload(Execution *execution, const char *library, Error *error);
