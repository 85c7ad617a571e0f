/* The judge's part for growth: holds each family of a run to its limits, and names the lines whose order has risen. */
#pragma once

#include "gate/limits.h"
#include "store/stored_run.h"

typedef struct {
    VECTOR(LimitResult) results;
    Caveats gaps, notes;
    Strings risen;
} GrowthVerdict;

/* `old` may be NULL. With `is_partial`, `new` lacks a part of the work, and no order is judged. */
bool growth_judge(Arena *arena, const Profile *profile, const StoredRun *old, const StoredRun *new, bool is_partial,
                  GrowthVerdict *verdict, Error *error);
