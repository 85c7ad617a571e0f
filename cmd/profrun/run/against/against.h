/* --against: builds and measures the work tree, and then its merge base with a ref. The two sides differ in nothing but
 * their files: the profile, the command, the environment and the length of each path are the same.
 *
 *   git.h         finds the base, and checks it out
 *   conditions.h  says whether a kept result of the base still holds
 *   base_run.h    makes one otherwise, in a tree.h */
#pragma once

#include "run/pipeline.h"

/* As pipeline_run. `base` gets the base's run folder; or NULL if the work tree's run failed, or has no regions. */
bool against_run(Arena *arena, const char *ref, const Profile *profile, const RunOptions *options,
                 FinishedRun *finished, const char **base, Error *error);
