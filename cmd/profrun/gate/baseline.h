/* The one reader and the one writer of baselines: a snapshot as one JSON file, fit to commit. It has sorted keys,
 * and no paths or times. A change to what is written raises BASELINE_FORMAT. */
#pragma once

#include "gate/snapshot.h"
#include "profile/profile.h"

/* Format 1 lacks `inlining`, and the fingerprint's pins, caches and flags. Format 2 lacks `inlined_cost`,
 * `source_functions` and `own_functions`. */
enum { BASELINE_FORMAT = 3 };

/* Whether it ends in .json, in any letter case. */
bool is_json_path(const char *path);
/* B as --baseline takes it: a path if it ends in .json or holds a slash, or else a name. */
const char *baseline_path(Arena *arena, const Profile *profile, const char *name);
bool baseline_or_run_open(Arena *arena, const char *path, const RowOptions *rows, Snapshot *snapshot, Error *error);

/* Fails if the file exists and is not a baseline. */
bool baseline_check_replaceable(const char *path, Error *error);
/* `keeps_others` is for a run of only some regions or cases: the file's other regions stay. */
bool baseline_save(const char *path, const Snapshot *snapshot, bool keeps_others, Error *error);
