/* Holds a region to its limits. */
#pragma once

#include "costs/diff.h"
#include "profile/profile.h"

typedef struct {
    const char *region;
    const Limit *limit;
    enum { VERDICT_HELD, VERDICT_EXCEEDED, VERDICT_UNCHECKED } kind;
    const char *text; /* the figures, or why there are none */
    Strings culprits; /* the functions that grew, with their lines */
} Verdict;

/* Checks that a limit's event is one of these. */
bool limit_fits(Arena *arena, const Limit *limit, const Events *events, Error *error);
/* `aliases` are the other names of a function whose calls it limits. `old` is NULL without a baseline. */
bool limit_judge(Arena *arena, const Limit *limit, Strings aliases, const Outline *old, const Outline *new,
                 Verdict *verdict, Error *error);
