/* The keys of a profile that only some engines can honour. The others refuse them, since ignoring a key would give a
 * different figure from the one that was asked for. */
#pragma once

#include "profile/profile.h"

bool refuse_keys_of_callgrind(const Profile *profile, const char *engine, bool follows_exec, Error *error);
bool refuse_heap(const Profile *profile, const char *engine, Error *error);
bool refuse_inner(const Profile *profile, const char *engine, Error *error);
