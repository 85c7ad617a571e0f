/* Compares an old and a new side, and applies a profile's limits. Each side is a run, a baseline or a callgrind file,
 * with its outlines. The verdict depends only on the two sides and the profile, so every verb gives the same one.
 *
 * Incomplete counts can exceed a limit, but never pass one. A gap is a reason why some limit cannot pass, and any gap
 * fails the comparison. */
#pragma once

#include "gate/limits.h"
#include "store/outlines.h"

typedef struct {
    const StoredRun *old, *new; /* `old` is NULL without a baseline */
    VECTOR(RegionChange) regions;
    VECTOR(LimitResult) results;
    Strings notes;
    Strings unmeasured;    /* sentences on what the verdict does not cover */
    const char *set_aside; /* a sentence on the noise that was set aside; or NULL */
    Strings gaps;          /* one sentence for each cause */
    Caveats other_caveats; /* the new side's caveats that are not among the gaps */
    /* `compare` leaves the fields below zeroed, for the caller to set. */
    const char *failure; /* why the run that has just ended fails regardless of its limits; or NULL */
    const char *advice;  /* or NULL */
    Strings warnings;    /* the run's warnings, for output that is read on its own */
    bool has_grouping;   /* --by was given; otherwise own lines are preferred to functions */
    RowOptions rows;
} Comparison;

typedef struct {
    const Profile *profile; /* for its limits */
    const char *event;      /* may be NULL */
    /* The old side may lack regions. The base of --against always may, and may also have regions that the new side
     * lacks. */
    bool allows_new;
} ComparisonOptions;

bool compare(Arena *arena, const StoredRun *old, const StoredRun *new, ComparisonOptions options,
             Comparison *comparison, Error *error);
bool comparison_fails(const Comparison *comparison);
/* The command "profrun accept OLD NEW". NULL if the old side is not a baseline, or the new side cannot replace it. */
const char *accepting_command(Arena *arena, const Comparison *comparison);
