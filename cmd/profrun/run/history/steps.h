/* Picks the steps and the drift from each trend's changes, and finds their lines. */
#pragma once

#include "run/history/findings.h"
#include "run/history/timeline.h"

/* `changes` has, for each trend, all that are not 0. */
bool find_steps(const Timeline *timeline, const TrendSteps *changes, History *history, Error *error);
