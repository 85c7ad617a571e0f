/* Which functions uftrace can patch. That depends on their first instructions, and on uftrace's version and build, so
 * uftrace itself is asked. It is given a stand-in: a copy of the executable that loads none of its libraries, runs none
 * of its code, and only prints the patched code. */
#pragma once

#include "engines/job.h"

/* Adds those of the entries that uftrace passes over. They must be in the program's executable, and `patches` are
 * uftrace's options that name them. */
bool find_unpatchable(const Job *job, const char *uftrace, Strings patches, Entries entries, Entries *unpatchable,
                      Error *error);
