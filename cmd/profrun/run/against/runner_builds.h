/* Works out how to build a project from what its runner knows, when the profile has no `build`. Each side is configured
 * as the user's own build folder was, and gets debug information.
 *
 * Only the settings that the user has chosen are carried over. Each side keeps its own defaults, so that the cost of
 * changing a default shows. */
#pragma once

#include "run/against/git.h"
#include "run/run_options.h"

/* Sets the profile's `configure` and `build`. A build folder outside the tree is replaced by one inside it. A profile
 * that has a `build` is left as it is. Without one, a command that is neither a runner nor pytest is refused. */
bool plan_build(const Repository *repository, Profile *profile, RunOptions *options, Error *error);
