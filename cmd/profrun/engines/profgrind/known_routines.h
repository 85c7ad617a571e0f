/* Finds the routines of profgrind/routine_kinds.h in an object. A function of the user's, or of another library, is
 * none of them, whatever its name. */
#pragma once

#include "symbols/object.h"

typedef struct {
    uint64_t address;
    uint32_t routine;
} KnownRoutine;
typedef VECTOR(KnownRoutine) KnownRoutines;

/* An address may be there several times, and the first kind then holds. */
KnownRoutines known_routines_of(Arena *arena, const Object *object);
