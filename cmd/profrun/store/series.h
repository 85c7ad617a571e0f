/* A series is all the runs of one profile. Each run has a folder named by its time, and the link `latest` points to the
 * run that finished last. Runs may begin and end concurrently, with no lock on the series. */
#pragma once

#include "profile/profile.h"

/* Where a profile's runs and named baselines go. */
const char *series_path(Arena *arena, const Profile *profile);
const char *series_new_folder(Arena *arena, const char *series, Error *error);
/* Points `latest` at a run that has just finished, and removes all but the newest `keep` runs, unless `keep` is 0. A
 * run that was cut short never causes a complete run to be removed. */
void series_update(const char *series, const char *finished, int64_t keep, bool is_cut_short);
/* The newest finished run of any profile under `root`. With `is_series`, `root` is itself one profile's series. */
const char *series_find_latest(Arena *arena, const char *root, bool is_series, Error *error);
