/* The build of a project whose profile has none, from what its runner knows. Each side is configured as the user's own
 * build folder was, and gets debug information.
 *
 * Only what the user has chosen is carried over. A default of the project's stays each side's own, so that a change to
 * it shows. */
#pragma once

#include "run/against/git.h"
#include "run/run_options.h"

/* Sets the profile's `configure` and `build`, and moves a build folder that is outside the tree into it. It leaves a
 * profile with a `build` as it is, and refuses any other command without one. */
bool plan_build(const Repository *repository, Profile *profile, RunOptions *options, Error *error);
