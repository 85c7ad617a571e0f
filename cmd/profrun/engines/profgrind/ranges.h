/* Divides all of an object's addresses among its functions, for the tool. Code that is in no known function is one of
 * its own, from where the last one ends. The cold half of a function belongs to the function. */
#pragma once

#include "profgrind/exchange.h"
#include "symbols/code.h"

typedef VECTOR(PlanRange) PlanRanges;
typedef VECTOR(PlanSegment) PlanSegments;

/* A function begins at each of `entries` too. The roles are left 0. */
PlanRanges ranges_of(Arena *arena, const Object *object, CodeAddresses entries);
/* Those that hold code. */
PlanSegments segments_of(Arena *arena, const Object *object);
