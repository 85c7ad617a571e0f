/* The limits that were exceeded, grouped by the line that each blames first, so that each edit is reported once. */
#pragma once

#include "render/tables/headline.h"

typedef struct {
    Excesses excesses; /* the worst first */
    /* The lines printed under the worst excess. A culprit that an earlier failure has shown is left out. */
    Strings details;
} Failure;
typedef VECTOR(Failure) Failures;

/* Failures that blame edited lines come first. Only the first `most` get details, with up to `culprits` culprits
 * each. */
Failures group_failures(Arena *arena, const Comparison *comparison, size_t most, size_t culprits);
/* "limit exceeded: region 'parse': ..." */
const char *excess_text(Arena *arena, const LimitResult *result);
/* "the same cause exceeds 5 more limits, in 'a', 'b' and 3 more"; NULL if it fails no other. */
const char *failure_others(Arena *arena, const Failure *failure);
/* "and 12 more limits", for the failures from index `first` on. */
const char *failures_left_out(Arena *arena, Failures failures, size_t first);
