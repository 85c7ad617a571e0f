/* Runs the profile's `build` in the current folder. What it prints is shown only if it fails, or with -v. */
#pragma once

#include "run/run_options.h"

/* `side` is for messages. `mark` is a variable that names a workspace, with which the build's processes then end. */
bool build_side(const Profile *profile, const char *side, const char *mark, const RunOptions *options, Error *error);
