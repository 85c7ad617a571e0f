/* Warnings, here called doubts, that a resolved name may not mean what the user meant. The name may also match a
 * library's function, it may occur in a symbol that does not demangle, or its function may share code with another. */
#pragma once

#include "base/caveats.h"
#include "symbols/entries.h"

/* Where a profile uses names. */
typedef struct {
    const char *subject; /* such as "region 'parse'" */
    const char *region;  /* or NULL */
    bool opens_region;   /* calls of these functions open the region, so the run will show which of them did */
} NameUse;

/* A bare name that matches the user's function, and some in libraries. */
typedef struct {
    NameUse use;
    const char *name, *remedy;
    Entries foreign;
} Ambiguity;

typedef struct {
    Caveats caveats;
    /* These are reported only if a library's function opens the region, since a name such as `read` or `next` matches
     * many functions that never run. */
    VECTOR(Ambiguity) of_members;
} Doubts;

/* Adds the warning. `foreign` is the subset of the ambiguity's functions that the warning names. */
void doubt_ambiguity(Arena *arena, const Ambiguity *ambiguity, Entries foreign, Caveats *caveats);
/* Adds a note whose text begins with the region or key in which the name is used. */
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
