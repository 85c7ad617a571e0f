/* The names by which a user may know a function besides the one that a profiler shows: its other symbols, and the IFUNC
 * that it implements. */
#pragma once

#include "symbols/entries.h"

/* The functions of an object that have more than one name. Each entry's `symbols` are all of those. */
Entries functions_of_many_names(Arena *arena, const Object *object);
