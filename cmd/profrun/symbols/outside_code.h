/* What a build has taken into a program from elsewhere: headers, sources and static libraries. No run opens those. */
#pragma once

#include "base/text.h"

typedef struct {
    Strings sources; /* sorted */
    uint64_t digest; /* of the functions that were compiled elsewhere, wherever the linker has put them */
} OutsideCode;

/* Outside all the `folders`. A function without debug information may be from anywhere, so it counts. */
OutsideCode find_outside_code(Arena *arena, Strings objects, Strings folders);
