/* What the routines of profgrind/routine_kinds.h did in a region. Their costs are in its totals too. */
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
/* NO_ROUTINE for any other name. */
size_t routine_named(const char *name);
