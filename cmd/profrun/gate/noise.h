/* Noise is the amount of a change in instructions that relative limits set aside.
 *
 * A libc routine such as memcpy has a roughly fixed cost per call and per byte. So a change in its cost is judged only
 * as far as a change in its calls or bytes explains it. The remainder comes from the alignment of its data or the state
 * of the heap. Lazy binding is charged to whichever region calls a function first, so it is never judged. */
#pragma once

#include "store/result.h"

typedef struct {
    Count total;
    Count of[ROUTINE_KINDS];
} Noise;

/* Zero unless both sides have figures for libc's routines. */
Noise noise_between(const Result *old, const Result *new);
/* The total, or 0 for any event but Ir. */
Count noise_in(const Result *old, const Result *new, const char *event);
/* A rise in Ir below this amount is also ignored. It is 0, except for a pytest test whose compiled code costs no more
 * than before. Python's caches are keyed by address, so adding a test can shift another test's count by about this
 * much. */
Count interpreter_noise(const Result *old, const Result *new);
