/* The work of libc's routines in a region. A routine is a function, such as memcpy, whose instruction count varies for
 * the same work; profgrind/routine_kinds.h lists them. Their instructions are in the region's totals too. */
#pragma once

#include "costs/events.h"
#include "profgrind/routine_kinds.h"

typedef struct {
    Count calls, bytes, instructions;
} RoutineWork;

typedef struct {
    bool are_known; /* only profgrind counts them */
    RoutineWork of[ROUTINE_KINDS];
} Routines;

void routines_add(Routines *into, const Routines *from);
/* The routine's index, or NO_ROUTINE for an unknown name. */
size_t routine_named(const char *name);
