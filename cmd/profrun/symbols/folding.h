/* Compilers and linkers fold functions that have the same code into one, which then gets the calls of all.
 *
 * A linker leaves every symbol at the one address, and doubts.h sees that. A compiler may leave the other function
 * as a jump that its debug information does not describe. Or, like rustc and gcc's LTO, it leaves no trace but in
 * the source: where the code calls one function, the source calls another, which has no code. */
#pragma once

#include "symbols/entries.h"

/* The names of the functions that the compiler folded into those of the entries that are in `object`: a list for each
 * entry. It interns nothing, so it can run on a thread that has opened `object` for itself. */
Strings *find_folded(Arena *arena, const Object *object, Entries entries);
const char *explain_folding(Arena *arena, const char *kept, Strings folded);

/* Whether any unit defines a function of this name, without scopes, be it one that has no code. */
bool describes_function(const Object *object, const char *name);
