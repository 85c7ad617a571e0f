/* What the collector knows of each region and each thread. collector.h explains the accounts. */
#pragma once

#include "engines/callgrind/plan.h"
#include "engines/markers.h"
#include "engines/test_order.h"

/* A visit is an open call of one of the region's functions: callgrind has dumped at its entry, but not yet at its
 * exit. */
typedef struct {
    Name symbol;  /* NULL if it may be any */
    bool is_call; /* it is a call of the region; with `within` or `exclude`, only later dumps can tell */
} Visit;
typedef VECTOR(Visit) Visits;

static inline bool visits_are_calls(const RegionPlan *plan)
{
    return !plan->target->within.count && !target_excludes(plan->target);
}

/* One region, on one thread. */
typedef struct {
    Visits visits;
    bool is_window_open;
    bool is_inherited; /* the window was opened in a parent */
    Tally call;        /* the call in progress, if calls are counted; or several that no dump keeps apart */
    /* Calls get their numbers when they end, or else at a fork, so that the child's share of a call has the parent's
     * number. */
    Count first_number, last_number, numbered_calls;
} ThreadAccount;

/* A thread; or a whole process, where callgrind does not keep threads apart. */
typedef struct {
    Arena arena;
    pid_t pid;
    int64_t number;   /* valgrind's */
    uint64_t markers; /* a bit for each that is open */
    bool has_forked, has_begun_test;
    ThreadAccount *accounts; /* for each region */
} ThreadState;

/* One region, over the whole run. */
typedef struct {
    const RegionPlan *plan;
    const Region *keys; /* in the profile */
    int marker;         /* its index in the markers' table; -1 if the region is not a marker */
    Count calls_seen;
    bool has_forked; /* a call forked, so it may go on in a child after the region has its count */
} RegionAccount;

typedef struct {
    const Job *job;
    CallgrindPlan *plan;
    Markers *markers;
    Measurement *measurement;
    Books books; /* its regions are in the same order as `regions` */
    Arena arena;
    VECTOR(RegionAccount) regions;
    VECTOR(ThreadState) threads;
    Table inheritances, parents;
    int64_t dumps;
    bool markers_appeared;
    TestOrder tests;
} Collector;

static inline Tally *pending_of(Collector *collector, const RegionAccount *region, const ThreadState *thread)
{
    return books_pending(&collector->books, (size_t)(region - collector->regions.items), thread->pid, thread->number);
}

static inline ThreadAccount *account_of(const Collector *collector, const RegionAccount *region,
                                        const ThreadState *thread)
{
    return &thread->accounts[region - collector->regions.items];
}

/* NULL for a marker that has not appeared. */
static inline const char *name_of(const Collector *collector, const RegionAccount *region)
{
    return collector->books.regions.items[region - collector->regions.items].name;
}
