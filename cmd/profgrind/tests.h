/* Follows the steps of a suite's tests, which are the first region. Before a test begins, all that the last one kept is
 * written. Any other regions are functions, and are written at each test's end too. */
#pragma once

#include "profgrind/laps.h"

/* For a function with a step at its entry, a habit or an enrolment. Its frame is not yet pushed. */
void tests_on_entry(const RoleSet *roles, Function *function);
/* Any step but a beginning. For an exit, the frame is gone. */
void tests_step(Step step);
/* The top frame runs a block, or reads the processor's own clock. */
void tests_on_block(LapBlock *block);
void tests_on_clock(void);
/* The next test may begin in the child. */
void tests_before_fork(void);
/* In the child. The end of a test that was open is its parent's to report. */
void tests_after_fork(void);
void tests_end_thread(void);
