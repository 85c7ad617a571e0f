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
    Strings warnings; /* of the run */
    bool is_bare, is_baseline, has_cases;
    bool is_selection;       /* it is meant to lack regions */
    const char *harness;     /* of a run; or NULL */
    const char *base_commit; /* if it is the base of --against; or NULL */
    const char *failure;     /* what went wrong in the run, if anything did; or NULL */
    bool is_partial;         /* by the run's verdict */
    bool is_one_rank;        /* of several */
} Snapshot;

/* What a diff is to list. */
typedef struct {
    Grouping grouping;
    Strings hidden;
    bool is_inclusive;
} RowOptions;

/* `rows` is NULL for the real functions. */
bool snapshot_of_run(Arena *arena, const StoredRun *run, const RowOptions *rows, Snapshot *snapshot, Error *error);
/* Its path, or "the base 1a2b3c4". */
const char *snapshot_title(Arena *arena, const Snapshot *snapshot);

/* The same choice for a stored baseline, which cannot offer them all. */
bool snapshot_choose_rows(Arena *arena, Snapshot *baseline, const RowOptions *rows, Error *error);
