/* Reads baselines. A baseline is the results of a run, with their outlines, stored as one JSON file. */
#pragma once

#include "profile/profile.h"
#include "store/outlines.h"

/* Whether the path ends in .json, in any letter case. */
bool is_json_path(const char *path);
/* Resolves the value of --baseline. It is a path if it ends in .json or has a slash, and otherwise the name of a
 * baseline in the profile's output folder. */
const char *baseline_path(Arena *arena, const Profile *profile, const char *name);
bool baseline_open(Arena *arena, const char *path, StoredRun *baseline, Error *error);
/* Opens one side of a comparison, and loads its outlines. `rows` may be NULL. */
bool baseline_or_run_open(Arena *arena, const char *path, const RowOptions *rows, StoredRun *run, Error *error);
