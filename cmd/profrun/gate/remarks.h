/* Sentences that qualify a verdict: the noise that was set aside, and other causes of an exceeded limit. */
#pragma once

#include "gate/limits.h"

/* Says how much noise was set aside in these regions, and why. NULL if none was. */
const char *describe_set_aside(Arena *arena, const RegionChange *regions, size_t count);
/* Sets the `explanation` of an exceeded limit, if something other than the user's change may be the cause. `old` may be
 * NULL. */
void explain_excess(Arena *arena, const Result *old, const Result *new, LimitResult *result);
