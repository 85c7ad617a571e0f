/* Picks the steps and the drift from each trend's changes, and finds their lines. */
#pragma once

#include "run/history/findings.h"
#include "run/history/timeline.h"

/* `changes` has a list for each trend, with all of its non-zero changes. */
bool find_steps(const Timeline *timeline, const TrendSteps *changes, History *history, Error *error);
