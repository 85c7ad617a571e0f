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

bool snapshot_of_run(Arena *arena, const StoredRun *run, Snapshot *snapshot, Error *error);
const Outline *snapshot_region(const Snapshot *snapshot, const char *name);
