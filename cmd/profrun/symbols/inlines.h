/* Finds in DWARF where the functions that a name means were inlined. */
#pragma once

#include "symbols/dwarf_tree.h"
#include "symbols/pattern.h"

/* One range of one copy. */
typedef struct {
    CodeRange range;
    uint64_t host;           /* the address of the real function that holds it */
    const char *host_symbol; /* as DWARF has it */
} InlinedRange;

/* A source function, with its copies in one object. One that is in several units may be there several times. */
typedef struct {
    const Object *object;
    const char *symbol; /* mangled; or, for one with no such name, with its scopes and without its parameters */
    const char *file;   /* with `line`, where it is declared; only if the query asks for it */
    uint32_t line;
    Match match;
    bool is_async_body; /* of the Rust function that was named */
    bool is_mangled;
    bool lacks_scopes; /* as with -g1 or -gline-tables-only, so any function of its plain name may be what matched */
    VECTOR(InlinedRange) ranges;
} InlinedFunction;
typedef VECTOR(InlinedFunction) InlinedFunctions;

typedef struct {
    Pattern pattern;
    bool wants_files; /* those are slow to read */
    InlinedFunctions found;
} InlineQuery;

/* Adds to what each query has found. It interns nothing, so it can run on any thread that owns `object`.
 * Returns NULL; or, if the file has debug information that cannot be read, the cause and the remedy. */
const char *find_inlined(Arena *arena, const Object *object, InlineQuery *queries, size_t count);

/* The names of the real functions that hold the copies: each once, and no more than a message could use. */
Strings inlined_hosts(Arena *arena, InlinedFunctions functions);
/* How to keep the compiler from inlining them. */
const char *inlining_remedy(InlinedFunctions functions);
