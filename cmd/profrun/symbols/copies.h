/* From a name to the inlined copies that it means, by the rules that hold for real functions. Going through a file's
 * debug information is slow, so that is done once, for all of a profile's names. */
#pragma once

#include "symbols/entries.h"
#include "symbols/inlines.h"

typedef struct {
    const Object *object;
    InlineQuery *queries; /* for each name */
    const char *problem;  /* what find_inlined returned */
} SearchedObject;

/* Set `arena`, `program` and `names`, and zero the rest. */
typedef struct {
    Arena *arena;
    const Program *program;
    Strings names; /* every name that copies_find will be called with */
    VECTOR(SearchedObject) searched;
} CopyFinder;

/* The inlined functions that match the name, however weakly, in `only`; or, if that is NULL, in the user's own
 * files. */
InlinedFunctions copies_find(CopyFinder *finder, const Object *only, const char *name);
Match copies_best_match(InlinedFunctions copies);

typedef struct {
    InlinedFunctions functions;
    Strings own_names; /* the names, without parameters, of those that are not from a library */
    /* The name has parameters, but debug information cannot tell the overloads apart. */
    bool has_mixed_overloads;
} Copies;
/* Chooses the functions of `found` that the name means. `entries` are the real functions that it means. If all of those
 * are in system libraries, the copies in those libraries are added. */
Copies copies_choose(CopyFinder *finder, const NameLookup *lookup, Entries entries, InlinedFunctions found);
/* Drops the copies whose host is one of the entries, since that code is counted anyway. */
InlinedFunctions copies_outside(Arena *arena, InlinedFunctions copies, Entries entries);
