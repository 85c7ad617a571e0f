/* Which functions a call through a pointer can lead to with no frame between: those whose address is taken, and those
 * that something jumps to. It errs on the side of too many. */
#pragma once

#include "symbols/branches.h"

/* Set `branches`, whose arena it uses, and zero the rest. */
typedef struct {
    BranchFinder *branches;
    Table functions, objects; /* those that are pointed to; those that have been read */
} PointedTo;

/* The first answer for a file reads all of that, and of the user's own. */
bool may_be_pointed_to(PointedTo *pointed, const RealFunction *function);
