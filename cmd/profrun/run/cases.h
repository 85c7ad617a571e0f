/* Runs a profile's cases, each in a process and a run folder of its own, and gathers their records into one. A case
 * that fails does not stop the others. */
#pragma once

#include "run/run_options.h"

typedef VECTOR(const Case *) Cases;

/* Gives the cases that --case and --shard select, in the profile's order. */
bool cases_choose(Arena *arena, const Profile *profile, const RunOptions *options, Cases *cases, Error *error);
/* `stored` gets the folder, and `interruption` the signal that cut the run short, or 0. */
bool cases_measure(Arena *arena, const Profile *profile, Cases cases, const RunOptions *options, const char **stored,
                   int *interruption, Error *error);
