/* Follows each region through a timeline's results. A test with a new name and unchanged figures counts as renamed. */
#pragma once

#include "run/history/findings.h"
#include "run/history/timeline.h"

bool history_of_timeline(const Timeline *timeline, History *history, Error *error);
