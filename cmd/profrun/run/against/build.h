/* Runs the profile's `build` in the current folder. What it prints is shown only if it fails, or with -v. */
#pragma once

#include "run/run_options.h"

/* `side` is for messages. `workspace_variable` is a NAME=VALUE setting that holds a workspace's path. The build gets it
 * in its environment, so that the workspace's helper can kill the build if profrun is killed. */
bool build_side(const Profile *profile, const char *side, const char *workspace_variable, const RunOptions *options,
                Error *error);
