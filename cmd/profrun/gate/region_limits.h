/* Finds which of a profile's limits apply to a result. The result may have been measured with another profile, or with
 * none. */
#pragma once

#include "store/result.h"

/* The profile's region for the result, or NULL. */
const Region *region_of(const Profile *profile, const Result *result);
/* A region's own limit overrides a profile-wide limit on the same figure. A limit on growth that names no event is
 * given the result's first event. */
Limits limits_of(Arena *arena, const Profile *profile, const Result *result);
