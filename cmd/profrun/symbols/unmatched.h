/* Says why a name matches nothing. */
#pragma once

#include "symbols/pattern.h"
#include "symbols/program.h"

/* Sets the error, and returns false. `needs_calls` is the key or engine that keeps inlined copies from counting, such
 * as "`within`". */
bool fail_on_unmatched(Arena *arena, const Program *program, Objects searched, const Pattern *pattern, Place place,
                       const char *needs_calls, Error *error);

/* The symbols that hold the pattern's last name, and do not demangle. */
Strings undecodable_symbols(Arena *arena, Objects objects, const Pattern *pattern);
/* A message about the symbols from undecodable_symbols. There must be at least one. */
const char *explain_undecodable(Arena *arena, const Pattern *pattern, Strings symbols);
