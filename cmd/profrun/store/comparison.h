/* Two snapshots side by side, and what a profile's limits make of them. */
#pragma once

#include "costs/gate.h"
#include "store/baseline.h"

typedef struct {
    const Snapshot *old, *new; /* `old` is NULL without a baseline */
    VECTOR(RegionChange) regions;
    VECTOR(Verdict) verdicts;
    Strings notes;
    Strings gaps;    /* what a side lacks, so that a limit cannot hold it */
    bool lacks_work; /* the new side as a whole, so it passes no limit */
} Comparison;

typedef struct {
    const Profile *profile; /* for its limits; may be NULL */
    const char *event;      /* may be NULL */
    bool is_partial;        /* the new side is meant to lack regions */
} Comparing;

bool compare(Arena *arena, const Snapshot *old, const Snapshot *new, Comparing how, Comparison *comparison,
             Error *error);
bool comparison_fails(const Comparison *comparison);
bool profile_has_limits(const Profile *profile);
