/* A finished run, opened for reading. A bare callgrind file counts as a run of one region, and a baseline as one that
 * has outlines and no files. Opening reads only the record; each region's costs are loaded when they are needed. */
#pragma once

#include "format/load.h"
#include "store/record.h"

typedef struct {
    Arena *arena;
    const char *path;
    Record record;
    bool is_bare, is_baseline;
} StoredRun;

/* `path` is a run folder, its run.json, a profile's folder of runs, or a callgrind file. */
bool stored_run_open(Arena *arena, const char *path, StoredRun *run, Error *error);
/* Keeps only the regions that the names given with -r select. */
bool stored_run_select(Arena *arena, StoredRun *run, Strings names, Error *error);
/* Loads a region's costs into a zeroed Costs, and checks their totals against the result. Release the costs even on
 * failure. Any caveat about the file is added to the result, and a bare callgrind file's result gets its totals only
 * here. */
bool stored_run_load(const StoredRun *run, Result *region, unsigned keep, Costs *costs, Error *error);
/* Its path, or "the base 1a2b3c4". */
const char *stored_run_title(Arena *arena, const StoredRun *run);
