/* Maps the lines of the work tree to those of the base, using git's diff. */
#pragma once

#include "profile/profile.h"
#include "run/against/git.h"
#include "symbols/changed_functions.h"

/* A profile's `lines` are numbers in the work tree. This finds the same code in the base. A range whose lines are all
 * new gets a `first` above its `last`, and so matches nothing. */
bool find_lines_in_base(const Repository *repository, LineRange *lines, Error *error);
/* The lines of a work tree's file that differ from the base's. `file` is relative to the top. */
LineStretches changed_lines_of(const Repository *repository, const char *file);
