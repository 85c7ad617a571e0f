/* Finds the functions that an indirect call can reach with no stack frame in between: those whose address is taken, and
 * the targets of tail calls. When in doubt, it includes a function. */
#pragma once

#include "symbols/branches.h"

/* Set `branches`, and zero the rest. The tables use the arena of `branches`. */
typedef struct {
    BranchFinder *branches;
    Table functions, objects; /* the functions that are pointed to; the objects that have been scanned */
} PointedTo;

/* The first call for a function in an object scans that whole object, and all of the user's own objects. */
bool may_be_pointed_to(PointedTo *pointed, const RealFunction *function);
