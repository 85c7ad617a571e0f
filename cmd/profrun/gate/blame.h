/* Finds the culprits that made a region exceed a limit. First come the edited lines whose inclusive cost grew. If those
 * do not explain the rise, the user's other lines follow. If no line can be named, functions are. */
#pragma once

#include "gate/diff.h"

typedef struct {
    Name file, function; /* `file` is NULL if the culprit is a whole function */
    int64_t line;
    const SourceText *text; /* of that file; or NULL */
    bool is_edited;
    const char *summary; /* "w.cc:4  +1,975  malloc 0 → 10 calls  (in work)" */
    Count growth;        /* the rise that `summary` shows */
    const char *calls;   /* the calls that `summary` shows; or NULL */
} Culprit;
typedef VECTOR(Culprit) Culprits;

/* `old` is NULL without a baseline; the most expensive lines or functions are then named. */
Culprits blame(Arena *arena, const Result *old, const Result *new, const char *event);
