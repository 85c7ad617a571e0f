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

/* A source function, with its copies in one object. A function that is in several units may be listed several times. */
typedef struct {
    const Object *object;
    /* The mangled name; or, if there is none, the scoped name without parameters. */
    const char *symbol;
    const char *file; /* with `line`, where it is declared; only if the query asks for it */
    uint32_t line;
    Match match;
    bool is_async_body; /* it is the body of the Rust `async fn` that was named */
    bool is_mangled;
    /* DWARF has no scopes, as with -g1 or -gline-tables-only, so the match may be any function with the same unscoped
     * name. */
    bool lacks_scopes;
    VECTOR(InlinedRange) ranges;
} InlinedFunction;
typedef VECTOR(InlinedFunction) InlinedFunctions;

typedef struct {
    Pattern pattern;
    bool wants_files; /* fill in each function's `file`, which is slow to read */
    InlinedFunctions found;
} InlineQuery;

/* Adds to what each query has found. It interns nothing, so it can run on any thread that owns `object`.
 * Returns NULL; or, if the file has debug information that cannot be read, the cause and the remedy. */
const char *find_inlined(Arena *arena, const Object *object, InlineQuery *queries, size_t count);

/* The distinct names of the real functions that hold the copies. They are for messages, so the list stops at 200. */
Strings inlined_hosts(Arena *arena, InlinedFunctions functions);
/* How to keep the compiler from inlining them. */
const char *inlining_remedy(InlinedFunctions functions);
