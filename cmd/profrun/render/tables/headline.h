/* The summary of a comparison: one sentence, and each region's standing, which is whether it failed, rose, fell and so
 * on. */
#pragma once

#include "gate/judge.h"

/* In the order in which they matter to a reviewer. */
typedef enum {
    STANDING_FAILS,
    STANDING_ROSE,
    STANDING_FELL,
    STANDING_NEW,
    STANDING_GONE,
    STANDING_RENAMED,
    STANDING_EMPTY,
    STANDING_NOISE,
    STANDING_UNMOVED,
    STANDING_COUNT,
} Standing;
Standing standing_of(const RegionChange *region);

typedef VECTOR(const RegionChange *) RankedRegions;
/* By standing, and then by how far they moved. */
RankedRegions rank_regions(Arena *arena, const Comparison *comparison);

typedef VECTOR(const LimitResult *) Excesses;
/* The limits that were exceeded, the worst first. */
Excesses rank_excesses(Arena *arena, const Comparison *comparison);
/* The names of the regions that have these excesses, without duplicates. */
Strings regions_of(Arena *arena, Excesses excesses);

typedef struct {
    enum { HEADLINE_FAILED, HEADLINE_PASSED, HEADLINE_UNJUDGED /* no limit was checked */ } kind;
    const char *text;      /* "failed: 1 limit exceeded, in 'parse'" */
    const char *movements; /* "against the base 1a2b3c4: 2 regions rose, 22 did not move"; NULL with no old side */
} Headline;
Headline headline_of(Arena *arena, const Comparison *comparison);
