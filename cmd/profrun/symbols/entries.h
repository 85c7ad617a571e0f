/* Resolves a name to the functions that it means. An entry is a function at one address of one ELF file, with all its
 * symbols. A list of entries has each address once, however many symbols or names lead to it. */
#pragma once

#include "profile/profile.h"
#include "symbols/code.h"
#include "symbols/pattern.h"
#include "symbols/program.h"

typedef struct {
    const Object *object;
    uint64_t address, size;
    const char *name;  /* demangled */
    const char *ifunc; /* the IFUNC that it implements, or NULL */
    Strings symbols;   /* every name that a profiler may know it by */
    bool is_unnamed;
    bool is_async_body; /* it is the body of the Rust `async fn` that was named */
} Entry;
typedef VECTOR(Entry) Entries;

/* An address in an object. It identifies an entry, as the key of a table. */
typedef struct {
    const Object *object;
    uint64_t address;
} Location;

/* One name to resolve. */
typedef struct {
    LocatedText name;
    const Object *only; /* NULL for all of the program's files */
    /* The best match among inlined copies, if they count. Symbols that match less well are left out. */
    Match of_copies;
    /* The key or engine that needs real calls, so that copies do not count. It is for messages. */
    const char *needs_calls;
    bool needs_no_reason; /* on failure, skip the explanation, which is slow to work out */
    Match best;           /* the result: how well the entries match */
} NameLookup;

/* Adds the functions that the name matches. If it matches no function and no copy, fails with an explanation. */
bool entries_resolve(Arena *arena, const Program *program, NameLookup *lookup, Entries *entries, Error *error);
void entries_join(Arena *arena, Entries *into, Entries from);
/* Adds the functions that begin at these addresses. */
void entries_at(Arena *arena, const Object *object, CodeAddresses addresses, Entries *entries);
/* Adds every function of an object. */
void entries_of_object(Arena *arena, const Object *object, Entries *entries);
/* The object's constructors, destructors and IFUNC resolvers. */
Entries entries_run_by_loader(Arena *arena, const Object *object);
/* Every function in these objects that the name matches, even weakly, as `list` shows them. */
Entries entries_matching(Arena *arena, Objects objects, const char *name);
/* Like entries_matching, but never reads debug information, so it is quick even if nothing matches. */
Entries entries_of_symbols(Arena *arena, Objects objects, const char *name);
/* A symbol of the entries that another function in `objects` has too; or NULL. */
const char *entries_namesake(Objects objects, Entries entries);
bool entries_hold(Entries entries, const Entry *wanted);
bool entries_have_symbol(Entries entries, const char *symbol);
/* Whether any of them is in a file that is not the system's. */
bool entries_have_own(Entries entries);
/* What callgrind calls a function that has no symbol. */
const char *address_name(Arena *arena, uint64_t address);

/* An IFUNC's symbol is only its resolver. The implementations are the functions whose address it takes. */
CodeAddresses ifunc_implementations(Arena *arena, const Object *object, const Symbol *resolver);
