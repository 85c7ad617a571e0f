/* How a runner tells whether a test has passed. */
#pragma once

#include "store/record.h"

/* A zeroed one passes a test that exits with 0. The patterns are CMake's regular expressions. */
typedef struct {
    bool fails, may_crash; /* the second if dying of a signal is one way to fail as expected */
    bool has_skip_status;
    int skip_status;
    int error_status;      /* fails even a test that is to fail; or 0 */
    Strings pass_patterns; /* with any, the status says nothing */
    Strings fail_patterns, skip_patterns;
    bool is_tap;
} Expectation;

typedef enum { TEST_PASSED, TEST_FAILED, TEST_SKIPPED } TestOutcome;

/* `why` gets what is wrong with a test that has failed. */
TestOutcome judge_test(Arena *arena, const Expectation *expected, Ending ending, const char *output, const char **why);
/* Whether it is about what a suite does as a whole, whose tests must then run in one process. */
bool needs_whole_run(const Expectation *expected);
