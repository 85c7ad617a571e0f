/* Follows the steps of a suite's tests (see steps.h). The tests are region 0, and each test's counts are written before
 * the next test begins. Any other regions are functions, whose counts are written at the end of each test. */
#pragma once

#include "profgrind/laps.h"

/* For a function with a step at its entry, a habit or an enrolment. Its frame is not yet pushed. */
void tests_on_entry(const RoleSet *roles, Function *function);
/* Takes any step but STEP_BEGIN. For a function's exit, the frame has been popped already. */
void tests_step(Step step);
/* The top frame runs a block, or reads the processor's own clock. */
void tests_on_block(LapBlock *block);
void tests_on_clock(void);
/* Writes the last test's counts first, since the next test may begin in the child. */
void tests_before_fork(void);
/* Called in a forked child. Only the parent reports the end of a test that was open at the fork. */
void tests_after_fork(void);
void tests_end_thread(void);
