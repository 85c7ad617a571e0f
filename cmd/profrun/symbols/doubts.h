/* Where a name, once resolved, may not mean what the user meant: it also matches the standard library, a symbol that
 * holds it does not demangle, or its function shares code with another. */
#pragma once

#include "symbols/entries.h"

typedef struct {
    const char *warning;
    /* If there are any, it holds only once one of these has opened the region. A name like `read` or `next` matches
     * much that never runs. */
    Entries if_entered;
    const char *region;
} Doubt;
typedef VECTOR(Doubt) Doubts;

/* Where a profile uses names. */
typedef struct {
    const char *subject;       /* such as "region 'parse'" */
    const char *opened_region; /* the one whose members they are; or NULL */
} NameUse;

/* `found` is what one name matched. */
void doubt_standard_library(Arena *arena, NameUse use, const char *name, Entries found, Doubts *doubts);
/* `found` is what the names of one key matched together. */
void doubt_undecodable(Arena *arena, NameUse use, Objects objects, const char *name, Entries found, Doubts *doubts);
void doubt_shared_code(Arena *arena, NameUse use, LocatedTexts names, Entries found, Doubts *doubts);
