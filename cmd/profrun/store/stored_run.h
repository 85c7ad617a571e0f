/* A finished run, opened for reading. A bare callgrind file counts as a run of one region. Opening reads only the
 * record; each region's costs are loaded when they are needed. */
#pragma once

#include "format/load.h"
#include "store/record.h"

typedef struct {
    const char *path;
    Record record;
    bool is_bare;
} StoredRun;

/* `path` is a run folder, its run.json, a profile's folder of runs, or a callgrind file. */
bool stored_run_open(Arena *arena, const char *path, StoredRun *run, Error *error);
/* Leaves only the regions that the names of -r mean. */
bool stored_run_select(Arena *arena, StoredRun *run, Strings names, Error *error);
/* Fills a zeroed Costs, and checks it against the record. Release it even if this fails. A bare file's region gets its
 * events and totals only now. */
bool stored_run_load(const StoredRun *run, RegionRecord *region, unsigned keep, Costs *costs, Error *error);

/* With cases, a region is listed as "CASE/REGION". This is its name in the profile. */
const char *region_name_in_profile(const char *listed, bool has_cases);
/* Whether these names of -r choose the region, as no names at all do. "CASE/REGION" is also meant by REGION and by
 * CASE, and a region by its `group`, which may be NULL. `matched` gets those that mean it. */
bool region_is_chosen(Arena *arena, const char *listed, const char *group, bool has_cases, Strings names,
                      Strings *matched);
