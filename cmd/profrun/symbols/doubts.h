/* Where a name, once resolved, may not mean what the user meant: it also matches a library's function, a symbol that
 * holds it does not demangle, or its function shares code with another. */
#pragma once

#include "symbols/entries.h"

/* A bare name that matches the user's function, and some in libraries. */
typedef struct {
    const char *subject, *name, *remedy;
    Entries foreign;
    const char *region; /* the one whose members they are */
} Ambiguity;

typedef struct {
    Strings warnings;
    /* These matter only if a library's function opens the region: `read` or `next` matches much that never runs. */
    VECTOR(Ambiguity) of_members;
} Doubts;

/* `foreign` is those of its functions that are worth naming. */
const char *ambiguity_warning(Arena *arena, const Ambiguity *ambiguity, Entries foreign);

/* Where a profile uses names. */
typedef struct {
    const char *subject;       /* such as "region 'parse'" */
    const char *opened_region; /* the one whose members they are; or NULL */
} NameUse;

/* The user's own functions that a name matched as inlined copies. */
typedef struct {
    const Object *object;
    Strings names;
} OwnCopies;

/* `found` is what one name matched. */
void doubt_libraries(Arena *arena, NameUse use, const Program *program, const char *name, Entries found,
                     OwnCopies copies, Doubts *doubts);
/* `found` is what the names of one key matched together. */
void doubt_undecodable(Arena *arena, NameUse use, Objects objects, const char *name, Entries found, Doubts *doubts);
void doubt_shared_code(Arena *arena, NameUse use, LocatedTexts names, Entries found, Doubts *doubts);
