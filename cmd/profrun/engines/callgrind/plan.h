/* How callgrind will measure a job. planner.h makes it, before anything runs.
 *
 * There are three mechanisms. A toggle makes callgrind count only inside one function, and serves only a lone,
 * simple region. With contexts, callgrind counts everything apart for each chain of callers, and splitting/ sorts
 * that into regions. A dump makes callgrind write out its counts and begin anew, which marks off calls, windows and
 * markers in time. */
#pragma once

#include "engines/callgrind/splitting/selector.h"
#include "engines/valgrind/counting.h"
#include "engines/valgrind/valgrind.h"
#include "symbols/targets.h"

typedef enum {
    BEGIN_AT_ONCE,
    BEGIN_LATE, /* at a breakpoint */
    BEGIN_AT_MARKER,
    BEGIN_ON_REQUEST, /* by the program's own macros, or by `profrun ctl` */
} Beginning;

/* How one region is taken from callgrind's dumps. */
typedef struct {
    const Target *target;
    Selector selector;
    Selector counter;    /* finds the calls for `threads: all`, where `selector` takes everything */
    Selector real_calls; /* for `separate: [calls]`: like `selector`, but without inlined copies */
    Selector from, to;   /* of a window: these find recursive entries, which make no dump */
    bool counts_calls;   /* callgrind dumps when each call returns */
    bool dumps_before;   /* callgrind dumps when each call begins */
    bool spans_threads;  /* a window over all threads */
} RegionPlan;

typedef struct {
    Valgrind valgrind;
    VECTOR(RegionPlan) regions;
    Splitter splitter;
    Counting counting;
    bool toggles, separates_threads;
    bool needs_addresses;        /* the dumps must give each instruction's address */
    const char *crashing_symbol; /* a symbol that would crash the options for single functions; or NULL */
    bool spans_threads;          /* some region spans all threads */
    bool takes_whole_dumps;      /* some region counts whatever runs, on any thread */
    Beginning beginning;
    const char *beginning_reason;
    Entries start_functions; /* for BEGIN_LATE: entering one of these begins instrumentation */
    Objects start_objects;   /* loading one of these begins it too */
    Entries roles;           /* every function that the profile names */
} CallgrindPlan;
