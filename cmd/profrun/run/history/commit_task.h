/* Builds and measures one commit, in the same way as the base of --against, and keeps the outcome. It must run in a
 * process of its own, since it redirects the standard streams. Unlike the base of --against, a commit uses its own
 * version of the tracked data. */
#pragma once

#include "run/history/timeline.h"

/* Returns 0 if the outcome was kept, even if the commit failed to build or run. Otherwise it returns minus the signal
 * that interrupted it, or prints the error and returns a status. With `may_reuse`, it may take the result of an earlier
 * commit that builds the same program. */
int commit_task_run(const Timeline *timeline, size_t commit, bool may_reuse);
