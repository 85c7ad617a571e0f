/* Follows each region through a timeline's results. A test that has another name and the same figures is the same. */
#pragma once

#include "run/history/findings.h"
#include "run/history/timeline.h"

bool history_of_timeline(const Timeline *timeline, History *history, Error *error);
