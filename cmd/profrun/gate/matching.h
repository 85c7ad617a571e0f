/* Pairs the regions of the old side with those of the new. A region's program matters only if a side has several
 * programs, so a baseline of one program can be compared with a run of any other. */
#pragma once

#include "store/stored_run.h"

typedef struct {
    const Result *old, *new; /* one may be NULL */
    bool is_renamed;
    const char *label; /* the name, with the program if two regions of that side share the name */
} RegionPair;
typedef VECTOR(RegionPair) RegionPairs;

/* The regions of `new` come first, in their order. `old` may be NULL. Old regions are left out if `new` did not run
 * their program, or if they failed or were empty on the base of --against. With `finds_renames`, an unmatched old
 * region and an unmatched new one are paired if they have the same total and calls, and no other unmatched region
 * does. */
RegionPairs match_regions(Arena *arena, const StoredRun *old, const StoredRun *new, bool finds_renames);
/* The known programs of the run's regions, without duplicates. */
Strings programs_of(Arena *arena, const StoredRun *run);
