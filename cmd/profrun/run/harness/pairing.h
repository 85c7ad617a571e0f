/* Says which test each count of a process with several is of. The engine has only numbered them as they began, and the
 * suite has printed the name of each that it ran. Its listing may have another order, and tests that did not run. */
#pragma once

#include "run/harness/harness_state.h"

typedef struct {
    const ListedTest *test;
    const char *output; /* what it printed */
    TestRun run;
} PairedTest;
typedef VECTOR(PairedTest) PairedTests;

/* What the suite has printed of the test, from its name on; or NULL. `output` begins with a line end. */
const char *find_report(const Suite *suite, const char *output, const ListedTest *test);
/* Each of the tests gets a run, and a result under its name. If the two accounts do not agree, it returns false, and
 * all results are empty. */
bool pair_tests(Harness *harness, ListedTests tests, const char *output, Measurement *measurement, PairedTests *paired);
