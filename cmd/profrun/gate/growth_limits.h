/* Checks each family of a run against its limits on growth, and names the lines whose order of growth has risen. */
#pragma once

#include "gate/limits.h"
#include "store/stored_run.h"

typedef struct {
    VECTOR(LimitResult) results;
    Caveats gaps, notes;
    Strings risen;
} GrowthVerdict;

/* `old` may be NULL. `is_partial` says that the counts of `new` are incomplete; nothing is judged then. */
bool growth_judge(Arena *arena, const Profile *profile, const StoredRun *old, const StoredRun *new, bool is_partial,
                  GrowthVerdict *verdict, Error *error);
