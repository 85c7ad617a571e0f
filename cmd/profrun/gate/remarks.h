/* What a verdict must say besides its limits, so that it is not read as more than it is. */
#pragma once

#include "gate/limits.h"

/* What was set aside in these regions, and why; NULL if nothing was. */
const char *describe_set_aside(Arena *arena, const RegionChange *regions, size_t count);
/* Gives a limit that is exceeded any explanation that lies outside the user's change. `old` may be NULL. */
void explain_excess(Arena *arena, const Result *old, const Result *new, LimitResult *result);
