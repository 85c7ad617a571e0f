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
    Selector counter;    /* for `threads: all`, whose selector takes everything: finds the calls */
    Selector real_calls; /* for `separate: [calls]`, where `selector` takes in copies too */
    Selector from, to;   /* of a window: these find the entries that make no dump */
    bool counts_calls;   /* each call ends a dump */
    bool dumps_before;   /* and begins one */
    bool spans_threads;  /* a window over all threads */
} RegionPlan;

typedef struct {
    Valgrind valgrind;
    VECTOR(RegionPlan) regions;
    Splitter splitter;
    Counting counting;
    bool toggles, separates_threads;
    bool needs_addresses;        /* of instructions, in the dumps */
    const char *crashing_symbol; /* one that rules out options for single functions; or NULL */
    bool spans_threads;          /* some region does */
    bool takes_whole_dumps;      /* some region counts whatever runs, on any thread */
    Beginning beginning;
    const char *beginning_reason;
    Entries triggers;       /* for BEGIN_LATE */
    Objects whole_triggers; /* these begin it by being loaded */
    Entries roles;          /* every function that the profile names */
} CallgrindPlan;
