/* Finds a profile by its path or its name, and reads it over the profiles that it `extends`. */
#pragma once

#include "profile/profile.h"

/* `name` is a path, or the name of a profile in one of the usual folders. */
bool profile_load(Arena *arena, const char *name, Profile *profile, Error *error);
/* The names that -p would find. */
Strings profile_names(Arena *arena);
