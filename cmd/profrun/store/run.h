/* Reads a finished run, or takes a bare callgrind file as a run of one region. */
#pragma once

#include "base/json.h"
#include "costs/file.h"

#define RUN_RECORD "run.json"
/* Format 1 of run.json lacks only `instrumentation.switches`, so it is read as it is. */
enum { RUN_FORMAT = 2 };

typedef struct {
    const char *name;
    const char *path;     /* of its own file; NULL if it measured nothing */
    const json_t *record; /* its object in run.json */
} RunRegion;

typedef struct {
    const char *path;
    json_t *record;
    VECTOR(RunRegion) regions;
    bool is_bare;
} Run;

/* Close it even if this fails. */
bool run_open(Arena *arena, const char *path, Run *run, Error *error);
void run_close(Run *run);
/* With cases, a region is listed as "CASE/REGION". This is its name in the profile. */
const char *region_name_in_profile(const char *listed, bool has_cases);
/* Whether these names of -r choose the region, as no names at all do. "CASE/REGION" is also meant by REGION and by
 * CASE. `matched` gets those that mean it. */
bool region_is_chosen(Arena *arena, const char *listed, bool has_cases, Strings names, Strings *matched);
/* Leaves only the regions that the names mean. */
bool run_select(Arena *arena, Run *run, Strings names, Error *error);
/* Fills a zeroed Costs, and checks it against run.json. Release it even if this fails. */
bool run_load(const Run *run, const RunRegion *region, unsigned keep, Costs *costs, Error *error);
/* -1 if it is not known. */
Count run_region_calls(const RunRegion *region);

/* The newest finished run of any profile under `root`, or of the one series. */
const char *run_find_latest(Arena *arena, const char *root, bool is_series, Error *error);

/* The names in its folder that a record lays claim to. */
Strings record_files(Arena *arena, const json_t *record);
/* Whether the program failed, or did not run to its end. */
bool record_failed(const json_t *record);
/* Whether a region's record says that it measured nothing, though it is not optional. */
bool region_failed(const json_t *region);
bool counts_from_json(const json_t *object, Events *events, Count *counts);
