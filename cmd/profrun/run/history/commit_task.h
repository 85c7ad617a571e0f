/* Builds and measures one commit, as the base of --against, and keeps the outcome. It takes a process of its own, since
 * it gives up its standard streams. Unlike that base, a commit has its own version of the tracked data. */
#pragma once

#include "run/history/timeline.h"

/* Returns 0 if the outcome is kept, be that a failure. Otherwise it has said why, and returns a status, or minus the
 * signal that cut it short. With `may_borrow`, it may take the result of an earlier commit that has the same program.
 */
int commit_task_run(const Timeline *timeline, size_t commit, bool may_borrow);
