/* Finds in DWARF where functions were inlined. */
#pragma once

#include "symbols/object.h"
#include "symbols/pattern.h"

typedef struct {
    Strings callers;
    bool is_async_body; /* what they hold is the body of a Rust async function */
} Inliners;

typedef struct {
    const Pattern *pattern;
    Match weakest;           /* the weakest match that counts */
    const Strings *measured; /* sorted symbols of callers that are measured anyway; may be NULL */
    bool wants_only_async;   /* the function only makes a future, so it does not matter where that is inlined */
    bool wants_only_own;     /* the name is the user's, so libraries' namesakes do not matter */
    const char *own_crate;   /* as for is_foreign */
    Inliners *found;         /* gets the other callers */
} InlineQuery;

/* Opens the file anew and interns nothing, so it can run on a thread of its own. Returns NULL; or, if the file has
 * debug information that cannot be read, the cause and the remedy. */
const char *find_inliners(Arena *arena, const Object *object, const InlineQuery *queries, size_t count);
/* How to keep the compiler from inlining it. */
const char *inlining_remedy(const Inliners *inliners);
