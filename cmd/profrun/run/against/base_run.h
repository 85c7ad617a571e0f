/* Builds and measures the base in its own tree, with the work tree's profile and command. Meanwhile, this process has
 * that tree's folder and environment. */
#pragma once

#include "run/against/git.h"
#include "run/run_options.h"

/* The options' `folder` must be absolute. `inputs` are lent if the base lacks them. True if the run is stored, however
 * the program ended. */
bool base_run(const Repository *repository, const Profile *profile, const RunOptions *options, Strings inputs,
              Error *error);
