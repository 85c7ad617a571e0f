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
/* A rise in Ir below this is not judged either. It is 0 but for a test of pytest's whose compiled code has not risen.
 * There the interpreter's caches, which go by addresses, move a count by up to about so much when a test is added. */
Count interpreter_noise(const Result *old, const Result *new);
