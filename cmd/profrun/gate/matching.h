/* Says which region of one snapshot is which of another. */
#pragma once

#include "gate/snapshot.h"

typedef struct {
    const Outline *old, *new; /* one may be NULL */
    bool is_renamed;
} RegionPair;
typedef VECTOR(RegionPair) RegionPairs;

/* Those of `new` come first, in its order. `old` may be NULL. What the base of --against did not measure whole counts
 * as absent from it. With `finds_renames`, two regions that have no namesakes are paired if they alone have their
 * figures. */
RegionPairs match_regions(Arena *arena, const Snapshot *old, const Snapshot *new, bool finds_renames);
