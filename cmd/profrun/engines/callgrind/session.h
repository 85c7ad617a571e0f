/* One run under callgrind: its log, its processes and its dumps. */
#pragma once

#include "engines/callgrind/collector.h"
#include "engines/callgrind/images.h"

/* What the log has said of one process. */
typedef struct {
    int64_t pid;
    Strings files;    /* of the dump in progress */
    bool is_counting; /* it may hold counts that no dump has saved */
    bool is_replaying, has_ended, at_exec;
} Progress;

typedef struct {
    const Job *job;
    Method *method;
    Measurement *measurement;
    Log log;
    Images images;
    Collector collector;
    Markers markers;
    int listener;
    Table progress;
    Strings loaded; /* objects that were not known before the run */
    int64_t switches;
    bool began, has_failed, was_killed;
    Error failure; /* the first; later dumps are thrown away */
} Session;

/* Acts on all that the log has queued. */
void session_follow_log(Session *session);
/* From steering.c: answers the requests of `profrun ctl` that wait. */
void session_answer_requests(Session *session);
/* From verdict.c: after the run, fails if valgrind did, and warns of what was lost. */
bool session_judge(Session *session, Error *error);
