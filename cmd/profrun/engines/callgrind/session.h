/* One execution under callgrind: its log, its processes and its dumps. The log drives it, so dumps are taken in the
 * order in which they were made. */
#pragma once

#include "engines/callgrind/collecting/collector.h"
#include "engines/callgrind/switching/stops.h"

/* What the log has said of one process. */
typedef struct {
    int64_t pid;
    Strings files;    /* of the dump in progress */
    bool is_counting; /* it may hold counts that no dump has saved */
    bool is_replaying, has_ended, at_exec;
} LoggedProcess;

typedef struct {
    Execution *execution;
    const Job *job;
    CallgrindPlan *plan;
    Measurement *measurement;
    Log log;
    Tracees tracees;
    Collector collector;
    Markers markers;
    int listener;
    Table processes;          /* LoggedProcess, by pid */
    Strings loaded;           /* the paths of the objects that any process loaded */
    int64_t program_switches; /* how often the program itself switched instrumentation off */
    bool began, has_failed, was_killed;
    bool is_main_ending, has_main_ended; /* the main process has begun its last dump; it has been reaped */
    Error failure;                       /* the first; later dumps are thrown away */
} Session;

/* Acts on all that the log has queued. */
void session_follow_log(Session *session);

/* Warns of an exec that had no dump before it, so that counts were lost. */
void session_warn_of_unseen_exec(Session *session);
