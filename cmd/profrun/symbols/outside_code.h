/* Finds the code that a build took from outside the project: headers, sources and static libraries. The program does
 * not open those files when it runs, so they must be found from its symbols and debug information. */
#pragma once

#include "base/text.h"

typedef struct {
    Strings sources; /* sorted */
    uint64_t digest; /* a hash of the functions compiled outside, independent of their addresses */
} OutsideCode;

/* "Outside" means in none of the `folders`. A function without debug information may be from anywhere, so it counts as
 * outside. */
OutsideCode find_outside_code(Arena *arena, Strings objects, Strings folders);
