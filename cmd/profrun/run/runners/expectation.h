/* How a runner tells whether a test has passed. */
#pragma once

#include "store/record.h"

/* A zeroed Expectation passes a test that exits with 0. The patterns are CMake's regular expressions. */
typedef struct {
    bool fails, may_crash; /* it is expected to fail; dying of a signal counts as such a failure */
    bool has_skip_status;
    int skip_status;
    int error_status;      /* a status that fails even a test that is expected to fail; or 0 */
    Strings pass_patterns; /* if there are any, the exit status is ignored */
    Strings fail_patterns, skip_patterns;
    bool is_tap;
} Expectation;

typedef enum { TEST_PASSED, TEST_FAILED, TEST_SKIPPED } TestOutcome;

/* `why` gets what is wrong with a test that has failed. */
TestOutcome judge_test(Arena *arena, const Expectation *expected, Ending ending, const char *output, const char **why);
/* Whether the expectation concerns a suite's whole output or status, so that its tests must run in one process. */
bool needs_whole_run(const Expectation *expected);
