/* An obstacle is a reason why two results of a region cannot be compared, so that no relative limit may pass.
 *
 * The usual obstacle is a difference in method. That counts only if it may have changed the figures. For example, a
 * function that calls no library costs the same whatever `reproducible` pins. */
#pragma once

#include "gate/limits.h"
#include "store/stored_run.h"

typedef struct {
    const char *cause; /* the same for all regions that have it; NULL if there is no obstacle */
    const char *text;
    /* The new figures may be too low but not too high, so a limit that they exceed really is exceeded. */
    bool may_only_undercount;
} Obstacle;

/* `old` is a result of `old_side`. Both results need their outlines. `old_has_failed` says that a failure of its run
 * may have cut it short. */
Obstacle obstacle_between(Arena *arena, const Limit *limit, const Result *old, const Result *new,
                          const StoredRun *old_side, bool old_has_failed);
