/* Measures some commits of a timeline, a few at a time, and reports each as it ends. */
#pragma once

#include "run/history/timeline.h"

/* A commit whose result becomes known meanwhile is skipped, unless `is_check` is set. If a signal interrupts the round,
 * the error's status is minus the signal's number. */
bool round_run(Timeline *timeline, Indexes commits, bool is_check, Error *error);
