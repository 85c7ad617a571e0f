/* The program's environment, as a list of NAME=VALUE. profrun's own is never changed for the program's sake. */
#pragma once

#include "profile/profile.h"

const char *environment_get(Strings environment, const char *name);
/* NAME=VALUE sets a variable, and NAME alone removes it. The list is copied first. */
void environment_apply(Arena *arena, Strings *environment, const char *setting);
void environment_preload(Arena *arena, Strings *environment, const char *library);
/* Returns profrun's own environment, or the fixed one under `reproducible`, with the profile's and the case's settings
 * applied. `chosen` may be NULL. */
Strings environment_for(Arena *arena, const Profile *profile, const Case *chosen);

/* Whether a folder is the `bin` of one of Python's virtual environments. */
bool is_of_virtual_environment(const char *folder);

/* Names what `reproducible` pins in the environment, as results record it. NULL unless `reproducible` is on. */
const char *environment_pins(const Profile *profile);
