/* Which functions uftrace can patch. That depends on their first instructions, and on uftrace's version and build, so
 * uftrace itself is asked. It is given a stand-in: a copy of the executable that loads none of its libraries, runs none
 * of its code, and only prints the patched code. */
#pragma once

#include "engines/engine.h"

/* Adds OPTION=SYMBOL for each symbol. */
void add_option_for_each(Arena *arena, Strings *command, const char *option, Entries entries);
/* Warns of the `wanted` functions that cannot be patched, and fails if that is all of a region's functions.
 * `plan->command` must be set. */
bool check_patches(const Job *job, Plan *plan, Entries wanted, Error *error);
