/* The part of a change in instructions that no relative limit judges.
 *
 * A routine of libc's costs about so much for each call, and so much for each byte. So its cost is judged only as far
 * as it has moved with one of those. The rest comes of how its data is aligned, or of what the heap holds. Lazy binding
 * falls on whichever region calls a function first, and is never judged. */
#pragma once

#include "store/result.h"

typedef struct {
    Count total;
    Count of[ROUTINE_KINDS];
} Noise;

/* None unless both sides know their routines. */
Noise noise_between(const Result *old, const Result *new);
/* The total, or 0 for any event but Ir. */
Count noise_in(const Result *old, const Result *new, const char *event);
