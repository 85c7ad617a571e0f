/* Names what made a region exceed a limit: first the edited lines that grew, with all that they call; then, as far as
 * those leave the rise unexplained, the user's other lines; and where no line is known, functions. */
#pragma once

#include "gate/diff.h"

typedef struct {
    Name file, function; /* the first is NULL for a whole function */
    int64_t line;
    const SourceText *text; /* of that file; or NULL */
    bool is_edited;
    const char *summary; /* "w.cc:4  +1,975  malloc 0 → 10 calls  (in work)" */
    Count growth;        /* these two are its parts */
    const char *calls;   /* or NULL */
} Culprit;
typedef VECTOR(Culprit) Culprits;

/* `old` is NULL without a baseline, and the costliest are then named. */
Culprits blame(Arena *arena, const Result *old, const Result *new, const char *event);
