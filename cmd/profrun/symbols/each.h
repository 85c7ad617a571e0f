/* The key `each` makes a region for every function that a pattern matches, whether real or only inlined. */
#pragma once

#include "profile/profile.h"
#include "symbols/program.h"

/* Replaces every region that has `each` with one region for each matching function, sorted by name. Their `group` is
 * the name of the region that they replace. */
bool each_expand(Arena *arena, Program *program, Profile *profile, Error *error);
