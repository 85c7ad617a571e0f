/* Finding the nearest right spelling. It is only ever offered as a hint, never used in place of what the user wrote. */
#pragma once

#include "base/text.h"

/* Set `wanted`, zero the rest, and offer candidates. `best` stays NULL unless one is near. */
typedef struct {
    const char *wanted;
    const char *best;
    size_t distance;
} Spelling;

/* Returns whether the candidate became the best. The string must outlive `spelling`. */
bool spelling_offer(Spelling *spelling, const char *candidate);
/* "\n  did you mean 'best'?", or "". */
const char *spelling_hint(Arena *arena, const Spelling *spelling);
