/* Matches the results of a process that ran several tests with the names of those tests. The engine has only numbered
 * the tests as they began, and the suite has printed the name of each test that it ran. The suite's listing is not
 * enough: it may have another order, and tests that did not run. */
#pragma once

#include "run/harness/harness_state.h"

typedef struct {
    const ListedTest *test;
    const char *output; /* what it printed */
    TestRun run;
} PairedTest;
typedef VECTOR(PairedTest) PairedTests;

/* Returns the suite's output from the test's name on; or NULL. `output` must begin with a newline. */
const char *find_report(const Suite *suite, const char *output, const ListedTest *test);
/* Gives each test its TestRun, and names its results after it. If the engine and the suite disagree on how many tests
 * began, it returns false, and all results are empty. */
bool pair_tests(Harness *harness, ListedTests tests, const char *output, Measurement *measurement, PairedTests *paired);
