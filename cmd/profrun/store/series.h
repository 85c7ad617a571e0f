/* A profile's runs, one folder for each, named by time, with a link `latest` to the last that finished. Runs may
 * begin and end at the same time, with no lock on the series. */
#pragma once

#include "profile/profile.h"

/* Where a profile's runs and named baselines go. */
const char *series_path(Arena *arena, const Profile *profile);
const char *series_new_folder(Arena *arena, const char *series, Error *error);
/* Points `latest` at a run that has just finished, and removes all but `keep` runs, unless that is 0. One that was cut
 * short pushes out only its like. */
void series_update(const char *series, const char *finished, int64_t keep, bool is_cut_short);
/* The newest finished run of any profile under `root`, or of the one series that `root` is. */
const char *series_find_latest(Arena *arena, const char *root, bool is_series, Error *error);
