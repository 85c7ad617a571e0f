/* Which of a profile's limits are for a result. That may have been measured with another profile, or none. */
#pragma once

#include "store/result.h"

/* NULL if the profile has none for it. */
const Region *region_of(const Profile *profile, const Result *result);
/* A region's own limit replaces the profile's on the same thing. One on growth has its event. */
Limits limits_of(Arena *arena, const Profile *profile, const Result *result);
