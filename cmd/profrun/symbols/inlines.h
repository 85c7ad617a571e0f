/* Finds in DWARF where functions were inlined. */
#pragma once

#include "symbols/object.h"
#include "symbols/pattern.h"

typedef struct {
    const Pattern *pattern;
    Match weakest;           /* the weakest match that counts */
    const Strings *measured; /* sorted symbols of callers that are measured anyway; may be NULL */
    Strings *callers;        /* gets the names of the others */
} InlineQuery;

/* Opens the file anew and interns nothing, so it can run on a thread of its own. */
void find_inliners(Arena *arena, const Object *object, const InlineQuery *queries, size_t count);
