/* The one judge: two sides, and what a profile's limits make of them. Each side is a run, a baseline or a callgrind
 * file, with its outlines. The verdict follows from those and the profile alone, so it is the same from every verb.
 *
 * Counts that lack some of the work can exceed a limit, but never hold one. */
#pragma once

#include "gate/limits.h"
#include "store/outlines.h"

typedef struct {
    const StoredRun *old, *new; /* `old` is NULL without a baseline */
    VECTOR(RegionChange) regions;
    VECTOR(LimitResult) results;
    Strings notes;
    Strings unmeasured;    /* sentences on what the verdict does not cover */
    const char *set_aside; /* what was, and why; or NULL */
    Strings gaps;          /* why some limits cannot hold; each cause once */
    Caveats untold;        /* those of the new side that no gap tells of */
    /* `compare` leaves the rest zero. */
    const char *failure; /* of a run that has just ended, which then fails whatever its limits say; or NULL */
    const char *advice;  /* or NULL */
    Strings warnings;    /* the run's, for a page that stands alone */
    bool has_grouping;   /* if not, own lines come before the real functions */
    RowOptions rows;
} Comparison;

typedef struct {
    const Profile *profile; /* for its limits */
    const char *event;      /* may be NULL */
    bool allows_new;        /* the old side may lack regions; the base of --against always may, and may have more too */
} ComparisonOptions;

bool compare(Arena *arena, const StoredRun *old, const StoredRun *new, ComparisonOptions options,
             Comparison *comparison, Error *error);
bool comparison_fails(const Comparison *comparison);
/* "profrun accept OLD NEW"; NULL unless that would make the new side the old one. */
const char *accepting_command(Arena *arena, const Comparison *comparison);
