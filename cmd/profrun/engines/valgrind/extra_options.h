/* The options that a profile passes to valgrind. Those that would undo profrun's own are refused, those known to
 * leave the regions exact pass, and any other gets a warning. */
#pragma once

#include "base/caveats.h"
#include "profile/profile.h"

bool check_extra_options(Arena *arena, LocatedTexts options, Caveats *caveats, Error *error);
bool is_option_of_callgrind(const char *option);
