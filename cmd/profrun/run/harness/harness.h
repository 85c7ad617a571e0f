/* Runs a test or benchmark suite, with a region for each test. Open the harness, and then measure, or plan its
 * batches one by one. It must not move. Close it even if opening fails.
 *
 * A batch is the tests of one process: by default a single one. Names are resolved once, and each batch is then
 * planned and measured in a child of profrun's, as a case is. batches.h joins their results. */
#pragma once

#include "run/harness/listing.h"
#include "run/setup.h"

typedef VECTOR(ListedTests) Batches;

typedef struct {
    const Suite *suite; /* NULL if the profile has no `harness`, or the program is no suite and its regions apply */
    Setup setup;        /* with the one region of tests */
    SuiteCommand command;
    Batches batches;
    TestBatch planned;
    bool is_selection; /* the run is meant to lack tests that a baseline has */
    bool is_idle;      /* it has no tests, and that is no fault: cargo runs every program of a package */
    Caveats caveats;
} Harness;

bool harness_open(Arena *arena, const Profile *profile, const RunOptions *options, Harness *harness, Error *error);
/* Makes `setup` that of this batch. */
bool harness_plan(Harness *harness, ListedTests batch, Error *error);
void harness_close(Harness *harness);

/* Whether cargo has handed over a documentation test, which has no name and is not measured. */
bool harness_passes_over(const Profile *profile, Strings command);
