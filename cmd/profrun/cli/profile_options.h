/* The options that choose a profile, or change it. */
#pragma once

#include "cli/arguments.h"
#include "profile/profile.h"

/* The profile that -p names, or the default one. */
bool profile_from_option(Arena *arena, const Arguments *arguments, Profile *profile, Error *error);
/* The same, with -f, -r and the other overriding options applied. */
bool profile_from_arguments(Arena *arena, const Arguments *arguments, Profile *profile, Error *error);
