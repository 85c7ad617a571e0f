/* Compilers and linkers fold functions that have the same code into one, which then gets the calls of all.
 *
 * A linker leaves every symbol at the one address, which doubts.h detects. This module detects a compiler's folding. A
 * compiler may leave the other function as a single jump with no debug information. Or, like rustc and gcc's LTO, it
 * leaves no trace in the binary. Then only the source shows it: where the machine code calls one function, the source
 * calls another, which has no code. */
#pragma once

#include "symbols/entries.h"

/* For each entry, the names of the functions that the compiler folded into it. Entries outside `object` get an empty
 * list. It interns nothing, so it can run on a thread that has opened `object` for itself. */
Strings *find_folded(Arena *arena, const Object *object, Entries entries);
const char *explain_folding(Arena *arena, const char *kept, Strings folded);

/* Whether any unit defines a function with this unscoped name, even one that has no code. */
bool describes_function(const Object *object, const char *name);
