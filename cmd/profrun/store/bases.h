/* Caches the measured bases of --against in the profile's output folder, for later runs. Each is an ordinary run
 * folder, named by its commit and by a key that hashes everything else that its counts depend on. Only the most
 * recently used bases are kept.
 *
 * `profrun history` has a similar cache, with one folder for each key. Nothing is ever removed from that cache. */
#pragma once

#include "profile/profile.h"

/* Removes the `latest` link, so that an earlier run's base is never mistaken for this run's. */
void bases_begin(const Profile *profile);
/* Locks a base's folder until the process ends, and returns its absolute path. The folder need not exist. If another
 * run holds the lock, this waits, and reports the wait through `say` unless that is NULL. */
const char *bases_take(Arena *arena, const Profile *profile, const char *commit, uint64_t key,
                       void (*say)(const char *message), Error *error);
/* Like bases_take, for the cache of `profrun history`. It also creates the folder. */
const char *history_take(Arena *arena, const Profile *profile, uint64_t key, void (*say)(const char *message),
                         Error *error);
/* Whether this history folder is empty while the folder of some other key is not. */
bool history_has_only_others(const char *folder);
/* Points `latest` at this base, and evicts the least recently used bases. */
void bases_use(const char *folder);
const char *bases_latest(Arena *arena, const Profile *profile);
