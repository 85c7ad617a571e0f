/* Measures some commits of a timeline, a few at a time, and tells of each as it ends. */
#pragma once

#include "run/history/timeline.h"

/* A commit whose result becomes known meanwhile is left out. With `is_check`, one is measured even if it is known. If a
 * signal interrupts it, the error's status is minus that. */
bool round_run(Timeline *timeline, Indexes commits, bool is_check, Error *error);
