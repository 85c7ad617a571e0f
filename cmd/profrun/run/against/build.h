/* Runs the profile's `build` in the current folder. What it prints is shown only if it fails, or with -v. */
#pragma once

#include "run/run_options.h"

/* `side` is for messages. The build's processes end with `workspace`, which may be NULL. */
bool build_side(const Profile *profile, const char *side, const char *workspace, const RunOptions *options,
                Error *error);
