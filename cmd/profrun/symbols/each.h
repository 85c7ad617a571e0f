/* `each`: a region for every function that a pattern matches, be it real or only inlined. */
#pragma once

#include "profile/profile.h"
#include "symbols/program.h"

/* Replaces each region that has that key by those of its functions, sorted by name. Their `group` is its name. */
bool each_expand(Arena *arena, Program *program, Profile *profile, Error *error);
