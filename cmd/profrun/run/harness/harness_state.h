/* A suite while it is measured. harness.h makes this, a driver fills in what is particular to a kind of suite, and
 * batches.h runs it.
 *
 * Each test has a way in which it is to be run. That begins as the quickest and the most exact one. Where a run shows
 * that a way does not suit a test, its result is dropped, and it waits for the next round with another. */
#pragma once

#include <stdatomic.h>

#include "run/harness/listing.h"
#include "run/setup.h"

typedef enum {
    PLACED_IN_FORK, /* of a program that starts once for many tests */
    PLACED_ALONE,   /* in a program that starts for it */
    PLACED_TOGETHER,
    PLACED_IN_WHOLE_RUN, /* of all that the user has asked for, since it needs another test */
} Placing;

typedef enum {
    WARMED_NOT,
    WARMED_IN_LOOP,        /* see profgrind/laps.h */
    WARMED_IN_LONGER_LOOP, /* for one whose first iterations the compiler has set apart */
    WARMED_BY_RUNS,        /* of the whole benchmark, so what its own variables keep is lost */
} Warming;

typedef struct {
    Placing placing;
    Warming warming;
    bool is_timed;    /* by its own readings of the clock */
    bool is_threaded; /* the suite begins it on several threads */
    bool is_literal;  /* its filter is on the command line from the start */
    bool is_serial;   /* it may have failed only because another ran at the same time */
} Way;

/* All processes of the run share these. */
typedef struct TestState {
    Way way;
    atomic_bool is_taken; /* in this round */
    bool is_done, has_failed;
    enum { WHOLE_UNTRIED, WHOLE_PASSES, WHOLE_FAILS } whole; /* only in the first: all tests, without valgrind */
    bool has_begun;  /* only for the one that stands for a C suite: any of its tests */
    bool bars_forks; /* the program could not fork for it */
} TestState;

/* The tests of one start of the program, which have the same way. Batches that fork may share their tests, and each
 * takes the next that is left. */
typedef struct {
    Way way;
    ListedTests tests;
} Batch;
typedef VECTOR(Batch) Batches;

typedef struct Harness Harness;

typedef struct {
    /* Those that the user's own filters leave. */
    bool (*list)(Harness *harness, ListedTests *tests, Error *error);
    Way (*first_way)(const Harness *harness, const ListedTest *test);
    /* For tests of one way. */
    void (*divide)(const Harness *harness, Batch waiting, size_t jobs, Batches *batches);
    /* Sets the job's command, and `planned`, for `batch`. */
    bool (*plan)(Harness *harness, Error *error);
    /* Settles the state of each test that has run. The results of those that are done, and not dropped, are kept. */
    void (*review)(Harness *harness, const char *output, Measurement *measurement, Table *kept);
} Driver;

struct Harness {
    Arena *arena;
    const RunOptions *options;
    const Suite *suite; /* NULL if the profile has no `harness`, or the program is no suite and its regions apply */
    const Driver *driver;
    void *detail; /* the driver's own */
    Setup setup;  /* its first region stands for the tests */
    ListedTests tests;
    TestState *states;
    size_t jobs;
    bool has_functions; /* as in a TestBatch */
    bool is_selection;  /* the run is meant to lack tests that a baseline has */
    bool is_idle;       /* it has no tests, and that is no fault: cargo runs every program of a package */
    bool lists_none;    /* even before -r and --shard have chosen */
    Caveats caveats;

    /* In a batch's process: */
    Batch batch;
    TestBatch planned;
    int log; /* has what the program prints */
};

/* Adds a test to a table of Name. */
static inline void keep_test(Harness *harness, Table *kept, const char *name)
{
    table_add(harness->arena, kept, &(Name){intern(name)});
}
