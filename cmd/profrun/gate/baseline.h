/* The one reader of baselines: a snapshot as one JSON file. */
#pragma once

#include "gate/snapshot.h"
#include "profile/profile.h"

/* Format 1 lacks `inlining`, and the fingerprint's pins, caches and flags. Format 2 lacks `inlined_cost`,
 * `source_functions` and `own_functions`. Format 3 has more lines, and every source function in its region. Format 4
 * lacks `repeat`. */
enum { BASELINE_FORMAT = 5 };
/* {NAME: {FILE: {REGION: [calls, self cost of each event]}}} */
#define LIBRARY_SOURCE_FUNCTIONS "library_source_functions"

/* Whether it ends in .json, in any letter case. */
bool is_json_path(const char *path);
/* B as --baseline takes it: a path if it ends in .json or holds a slash, or else a name. */
const char *baseline_path(Arena *arena, const Profile *profile, const char *name);
bool baseline_or_run_open(Arena *arena, const char *path, const RowOptions *rows, Snapshot *snapshot, Error *error);
/* Checks only its format and its kind. */
json_t *baseline_read_json(const char *path, Error *error);
