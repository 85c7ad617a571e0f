/* Finds the routines of profgrind/routine_kinds.h in an object. A function of the user's or of another library is never
 * a routine, even if it has the same name. */
#pragma once

#include "symbols/object.h"

typedef struct {
    uint64_t address;
    uint32_t routine;
} KnownRoutine;
typedef VECTOR(KnownRoutine) KnownRoutines;

/* An address may be listed several times, and its first routine is the one to use. */
KnownRoutines known_routines_of(Arena *arena, const Object *object);
