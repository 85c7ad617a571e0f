/* --against: builds and measures the work tree, and its merge base with a ref.
 *
 * Each of these two sides is built from scratch and run in a private tree, with the same profile, command and
 * environment. So no setting, object or file that an earlier build or run has left can make the two differ, and the
 * builds only read the user's tree. A side that still uses the other side's code is refused.
 *
 *   git.h         finds the base, and what has changed since
 *   tree.h        is a private tree, and turns the user's paths into its own
 *   work_files.h  fills a private tree from the work tree
 *   side.h        builds and measures one side
 *   isolation.h   checks that a side has run its own code
 *   inputs.h      gives both sides the same data, and checks that they read the same
 *   conditions.h  says whether a kept result of the base is still valid */
#pragma once

#include "run/pipeline.h"

/* As pipeline_run. `base` gets the base's run folder; or NULL if the work tree's run failed, or has no regions. No
 * other run replaces that folder while this process lives. */
bool against_run(Arena *arena, const char *ref, const Profile *profile, const RunOptions *options,
                 FinishedRun *finished, const char **base, Error *error);
