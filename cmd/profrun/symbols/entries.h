/* From a name to the functions that it means. A list of entries has each address once, however many symbols or names
 * lead to it. */
#pragma once

#include "profile/profile.h"
#include "symbols/code.h"
#include "symbols/pattern.h"
#include "symbols/program.h"

/* A function's address in one object. */
typedef struct {
    const Object *object;
    uint64_t address, size;
    const char *name;  /* demangled */
    const char *ifunc; /* the IFUNC that it implements, or NULL */
    Strings symbols;   /* every name that a profiler may know it by */
    bool is_unnamed;
    bool is_async_body; /* of the Rust function that was named */
} Entry;
typedef VECTOR(Entry) Entries;

/* What tells one entry from another, as the key of a table. */
typedef struct {
    const Object *object;
    uint64_t address;
} Location;

/* One name to resolve. */
typedef struct {
    LocatedText name;
    const Object *only;      /* NULL for all of the program's files */
    Match of_copies;         /* how well inlined copies match it, if they count. Weaker symbols are then left out. */
    const char *needs_calls; /* what keeps copies from counting, for a message */
    bool needs_no_reason;    /* for a failure; that is slow to find */
    Match best;              /* the result: how well the entries match */
} NameLookup;

/* Adds what the name matches. It is an error, with the reason, if that is nothing, and no copy either. */
bool entries_resolve(Arena *arena, const Program *program, NameLookup *lookup, Entries *entries, Error *error);
void entries_join(Arena *arena, Entries *into, Entries from);
/* Adds the functions that begin at these addresses. */
void entries_at(Arena *arena, const Object *object, CodeAddresses addresses, Entries *entries);
/* Adds every function of an object. */
void entries_of_object(Arena *arena, const Object *object, Entries *entries);
/* Its constructors, destructors and IFUNC resolvers. */
Entries entries_run_by_loader(Arena *arena, const Object *object);
/* Every match in these objects, whole or by its tail, for `list`. */
Entries entries_matching(Arena *arena, Objects objects, const char *name);
/* The same from symbols alone, which is quick even if nothing matches. */
Entries entries_of_symbols(Arena *arena, Objects objects, const char *name);
/* A symbol that the entries share with a function that is not among them, or NULL. */
const char *entries_namesake(Objects objects, Entries entries);
bool entries_hold(Entries entries, const Entry *wanted);
bool entries_have_symbol(Entries entries, const char *symbol);
/* Whether any of them is in a file that is not the system's. */
bool entries_have_own(Entries entries);
/* What callgrind calls a function that has no symbol. */
const char *address_name(Arena *arena, uint64_t address);

/* An IFUNC's symbol is only its resolver. The implementations are the functions whose address it takes. */
CodeAddresses ifunc_implementations(Arena *arena, const Object *object, const Symbol *resolver);
