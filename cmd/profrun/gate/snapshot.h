/* One side of a comparison: the outlines of a run, a bare file or a stored baseline. */
#pragma once

#include "analysis/outline.h"
#include "store/stored_run.h"

typedef struct {
    const char *path;
    const char *profile; /* NULL for a bare file */
    VECTOR(Outline) regions;
    Fingerprint fingerprint;
    Aliases aliases;
    Strings file_warnings;
    bool is_bare, has_cases;
    bool is_partial;  /* by the run's verdict */
    bool is_one_rank; /* of several */
} Snapshot;

/* What a diff is to list. */
typedef struct {
    Grouping grouping;
    Strings hidden;
    bool is_inclusive;
} RowOptions;

/* `rows` is NULL for the real functions. */
bool snapshot_of_run(Arena *arena, const StoredRun *run, const RowOptions *rows, Snapshot *snapshot, Error *error);
const Outline *snapshot_region(const Snapshot *snapshot, const char *name);

/* The same choice for a stored baseline, which cannot offer them all. */
bool snapshot_choose_rows(Arena *arena, Snapshot *baseline, const RowOptions *rows, Error *error);
