/* The keys of a profile that only some engines can honour. The others refuse them, since a key that was passed over
 * would leave a figure that is not the one that was asked for. */
#pragma once

#include "profile/profile.h"

bool refuse_keys_of_callgrind(const Profile *profile, const char *engine, bool follows_exec, Error *error);
bool refuse_heap(const Profile *profile, const char *engine, Error *error);
bool refuse_inner(const Profile *profile, const char *engine, Error *error);
