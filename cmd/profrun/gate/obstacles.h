/* What keeps two results of a region from being compared, so that no relative limit may pass.
 *
 * Above all that is a difference in method. One counts only where it has moved the figures, or may have: a function
 * that calls no library is the same under any pins. */
#pragma once

#include "gate/limits.h"
#include "store/stored_run.h"

typedef struct {
    const char *cause; /* the same for all regions that have it; NULL if there is no obstacle */
    const char *text;
    bool may_only_hide; /* the new figures may be too low, but not too high, so a limit that is exceeded is so in truth
                         */
} Obstacle;

/* `old` is of `old_side`. Both results need their outlines. */
Obstacle obstacle_between(Arena *arena, const Limit *limit, const Result *old, const Result *new,
                          const StoredRun *old_side);
