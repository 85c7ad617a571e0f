/* Where a name, once resolved, may not mean what the user meant: it also matches a library's function, a symbol that
 * holds it does not demangle, or its function shares code with another. */
#pragma once

#include "base/caveats.h"
#include "symbols/entries.h"

/* Where a profile uses names. */
typedef struct {
    const char *subject; /* such as "region 'parse'" */
    const char *region;  /* or NULL */
    bool opens_region;   /* they are its members, and its callers will show which of them opened it */
} NameUse;

/* A bare name that matches the user's function, and some in libraries. */
typedef struct {
    NameUse use;
    const char *name, *remedy;
    Entries foreign;
} Ambiguity;

typedef struct {
    Caveats caveats;
    /* These matter only if a library's function opens the region: `read` or `next` matches much that never runs. */
    VECTOR(Ambiguity) of_members;
} Doubts;

/* `foreign` is those of its functions that are worth naming. */
void doubt_ambiguity(Arena *arena, const Ambiguity *ambiguity, Entries foreign, Caveats *caveats);
/* A note that begins with where the name is used. */
void doubt_name(Arena *arena, NameUse use, CaveatKind kind, const char *text, Caveats *caveats);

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
