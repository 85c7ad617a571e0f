/* From a name to the inlined copies that it means, by the rules that hold for real functions. Going through a file's
 * debug information is slow, so that is done once, for all of a profile's names. */
#pragma once

#include "symbols/entries.h"
#include "symbols/inlines.h"

typedef struct {
    const Object *object;
    InlineQuery *queries; /* for each name */
    const char *problem;  /* as find_inlined gives it */
} SearchedObject;

/* Set the first three. */
typedef struct {
    Arena *arena;
    const Program *program;
    Strings names; /* all that will be asked for */
    VECTOR(SearchedObject) searched;
} CopyFinder;

/* All that match, however weakly, in `only` or else in the user's own files. */
InlinedFunctions copies_find(CopyFinder *finder, const Object *only, const char *name);
Match copies_best_match(InlinedFunctions copies);

typedef struct {
    InlinedFunctions functions;
    Strings own_names;        /* of those that are no library's, without parameters */
    bool has_mixed_overloads; /* the name gives parameters, and debug information does not */
} Copies;
/* Those of `found` that the name means, given the real functions that it means. If those are all in the system's
 * libraries, their copies there are added. */
Copies copies_choose(CopyFinder *finder, const NameLookup *lookup, Entries entries, InlinedFunctions found);
/* Without the ranges that lie in one of the entries, which count anyway. */
InlinedFunctions copies_outside(Arena *arena, InlinedFunctions copies, Entries entries);
