/* The results of --against's bases, kept in the profile's series for later runs. Each is an ordinary run folder, named
 * by its commit and by a key for all else that its counts depend on. The few that were used last stay.
 *
 * A history has a folder beside those for each such key, and nothing of it is removed. */
#pragma once

#include "profile/profile.h"

/* Clears `latest`, so that it never stands for an earlier run's base. */
void bases_begin(const Profile *profile);
/* The absolute path of a folder, which need not exist. It waits for any other run that has taken the same, and says so
 * unless `say` is NULL. This one has it until the process ends. */
const char *bases_take(Arena *arena, const Profile *profile, const char *commit, uint64_t key,
                       void (*say)(const char *message), Error *error);
/* The same for a history. The folder exists. */
const char *history_take(Arena *arena, const Profile *profile, uint64_t key, void (*say)(const char *message),
                         Error *error);
/* Whether that folder is empty, and one for another key is not. */
bool history_has_only_others(const char *folder);
/* Makes it the latest, and removes the oldest. */
void bases_use(const char *folder);
const char *bases_latest(Arena *arena, const Profile *profile);
