/* Follows the steps of a suite's tests, which are its only region. Before a test begins, all that the last one kept is
 * written. profrun tells from the order of the beginnings which test that was. */
#pragma once

#include "profgrind/frames.h"

void tests_step(Step step, const Function *function);
/* In the child. The end of a test that was open is its parent's to report. */
void tests_after_fork(void);
void tests_end_thread(void);
