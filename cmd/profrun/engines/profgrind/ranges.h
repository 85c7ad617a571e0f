/* Divides all of an object's addresses among its functions, for the tool. Code outside any known function is treated as
 * a function that begins where the previous one ends. The cold half of a function belongs to that function. */
#pragma once

#include "profgrind/exchange.h"
#include "symbols/code.h"

typedef VECTOR(PlanRange) PlanRanges;
typedef VECTOR(PlanSegment) PlanSegments;

/* A function begins at each of `entries` too. The roles are left 0. */
PlanRanges ranges_of(Arena *arena, const Object *object, CodeAddresses entries);
/* The object's executable segments. */
PlanSegments segments_of(Arena *arena, const Object *object);
