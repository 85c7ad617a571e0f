/* A baseline: the results of a run, with their outlines, as one JSON file. This is its one reader. */
#pragma once

#include "profile/profile.h"
#include "store/outlines.h"

/* Whether it ends in .json, in any letter case. */
bool is_json_path(const char *path);
/* B as --baseline takes it: a path if it ends in .json or holds a slash, or else a name. */
const char *baseline_path(Arena *arena, const Profile *profile, const char *name);
bool baseline_open(Arena *arena, const char *path, StoredRun *baseline, Error *error);
/* One side of a comparison, with its outlines. `rows` may be NULL. */
bool baseline_or_run_open(Arena *arena, const char *path, const RowOptions *rows, StoredRun *run, Error *error);
