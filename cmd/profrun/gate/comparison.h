/* Two snapshots side by side, and what a profile's limits make of them. Partial counts can exceed a limit, but never
 * hold one. */
#pragma once

#include "gate/limits.h"
#include "gate/snapshot.h"

typedef struct {
    const Snapshot *old, *new; /* `old` is NULL without a baseline */
    VECTOR(RegionChange) regions;
    VECTOR(LimitResult) results;
    Strings notes;
    Strings gaps;    /* what a side lacks, so that a limit cannot hold it */
    bool is_partial; /* the new side lacks a part of the work, so it passes no limit */
    /* `compare` leaves the rest zero. */
    const char *failure; /* of a run that has just ended, which then fails whatever its limits say; or NULL */
    const char *advice;  /* or NULL */
    Strings warnings;    /* the run's, for a page that stands alone */
    bool has_grouping;   /* if not, own lines come before the real functions */
    RowOptions rows;
} Comparison;

typedef struct {
    const Profile *profile; /* for its limits; may be NULL */
    const char *event;      /* may be NULL */
    bool is_selection;      /* the new side is meant to lack regions */
    bool allows_new;        /* the old side may lack some; the base of --against always may, and may have more too */
} ComparisonOptions;

bool compare(Arena *arena, const Snapshot *old, const Snapshot *new, ComparisonOptions options, Comparison *comparison,
             Error *error);
bool comparison_fails(const Comparison *comparison);
