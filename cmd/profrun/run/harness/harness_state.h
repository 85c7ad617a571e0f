/* The state of a suite while it is measured. harness.h creates it, a driver supplies what is particular to a kind of
 * suite, and batches.h runs it.
 *
 * A test's "way" is how it is run: in which process, with what warm-up, and how it is timed. A "batch" is the tests
 * that one start of the program runs. Each test begins with the quickest and most exact way. If a run shows that the
 * way does not suit the test, its result is dropped, and it runs in another way in the next round. */
#pragma once

#include <stdatomic.h>

#include "run/harness/listing.h"
#include "run/setup.h"

typedef enum {
    PLACED_IN_FORK, /* in a fork of a program that starts once for many tests */
    PLACED_ALONE,   /* in a program that starts for it */
    PLACED_TOGETHER,
    PLACED_IN_WHOLE_RUN, /* with all the tests that the user asked for, since it depends on another */
} Placing;

typedef enum {
    WARMED_NOT,
    WARMED_IN_LOOP,        /* see profgrind/laps.h */
    WARMED_IN_LONGER_LOOP, /* if the compiler has peeled the first iterations off the loop */
    WARMED_BY_RUNS,        /* by repeating the whole benchmark, which loses the state of its local variables */
} Warming;

typedef struct {
    Placing placing;
    Warming warming;
    bool is_timed;    /* by its own readings of the clock */
    bool is_threaded; /* the suite begins it on several threads */
    bool is_literal;  /* its filter is on the command line from the start */
    bool is_serial;   /* it may have failed only because another ran at the same time */
} Way;

/* The tests' states are in memory that all processes of the run share. */
typedef struct TestState {
    Way way;
    atomic_bool is_taken; /* a batch has claimed it in this round */
    bool is_done, has_failed;
    enum { WHOLE_UNTRIED, WHOLE_PASSES, WHOLE_FAILS } whole; /* first test only: how the suite does natively */
    bool has_begun;  /* for a C suite's single entry: whether any of its tests began */
    bool bars_forks; /* the program could not fork for it */
} TestState;

/* The tests of one start of the program, which all have the same way. Batches that fork may share one list of tests,
 * and each then claims the next unclaimed test. */
typedef struct {
    Way way;
    ListedTests tests;
} Batch;
typedef VECTOR(Batch) Batches;

typedef struct Harness Harness;

typedef struct {
    /* Lists the tests that the user's own filters select. */
    bool (*list)(Harness *harness, ListedTests *tests, Error *error);
    Way (*first_way)(const Harness *harness, const ListedTest *test);
    /* Divides tests that have the same way into batches. */
    void (*divide)(const Harness *harness, Batch waiting, size_t jobs, Batches *batches);
    /* Sets the job's command, and `planned`, for `batch`. */
    bool (*plan)(Harness *harness, Error *error);
    /* Updates the state of each test that has run. `kept` gets the names of the tests whose results are to be
     * stored. */
    void (*review)(Harness *harness, const char *output, Measurement *measurement, Table *kept);
} Driver;

struct Harness {
    Arena *arena;
    const RunOptions *options;
    const Suite *suite; /* NULL if the profile has no `harness`, or the program is no suite and its regions apply */
    const Driver *driver;
    void *detail; /* the driver's own */
    Setup setup;  /* its first region is the template for the tests */
    ListedTests tests;
    TestState *states;
    size_t jobs;
    bool has_functions; /* as in a TestBatch */
    bool is_selection;  /* the run is meant to lack tests that a baseline has */
    bool is_idle;       /* it has no tests, which is no error: cargo runs every program of a package */
    bool lists_none;    /* it lists no tests, even before -r and --shard apply */
    Caveats caveats;

    /* In a batch's process: */
    Batch batch;
    TestBatch planned;
    int log; /* the descriptor of the file with the program's output */
};

/* Adds a test to a table of Name. */
static inline void keep_test(Harness *harness, Table *kept, const char *name)
{
    table_add(harness->arena, kept, &(Name){intern(name)});
}
