/* A profile's `lines` are numbers in the work tree. This finds the same code in the base, where edits above it have
 * not moved it yet. */
#pragma once

#include "profile/profile.h"
#include "run/against/git.h"

/* A range whose lines are all new gets a `first` above its `last`, and so matches nothing. */
bool find_lines_in_base(const Repository *repository, LineRange *lines, Error *error);
