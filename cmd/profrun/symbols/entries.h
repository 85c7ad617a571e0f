/* From a name to the functions that it means. A list of entries has each address once, however many symbols or names
 * lead to it. */
#pragma once

#include "profile/profile.h"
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

/* Adds what the name matches, in `only` or else in all of the program's files. It is an error, with
 * the reason, if that is nothing. */
bool entries_resolve(Arena *arena, const Program *program, const Object *only, LocatedText name, Entries *entries,
                     Error *error);
/* Adds every function of an object. */
void entries_of_object(Arena *arena, const Object *object, Entries *entries);
/* Its constructors, destructors and IFUNC resolvers. */
Entries entries_run_by_loader(Arena *arena, const Object *object);
/* Every match in these objects, whole or by its tail, for `list`. */
Entries entries_matching(Arena *arena, Objects objects, const char *name);
/* A symbol that the entries share with a function that is not among them, or NULL. */
const char *entries_namesake(Objects objects, Entries entries);
bool entries_have_symbol(Entries entries, const char *symbol);
/* Whether any of them is in a file that is not the system's. */
bool entries_have_own(Entries entries);
/* What callgrind calls a function that has no symbol. */
const char *address_name(Arena *arena, uint64_t address);
