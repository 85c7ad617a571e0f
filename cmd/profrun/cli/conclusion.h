/* What `run` and `merge` do with the run that they have stored: print its summary and its troubles, hold it to its
 * limits, and save the baseline. */
#pragma once

#include "cli/console.h"
#include "gate/gate.h"

bool gate_from_arguments(Arena *arena, const Arguments *arguments, const Profile *profile, Gate *gate, Error *error);
/* `status` is the verdict's. Returns the final one. */
int conclude(Arena *arena, const Page *page, const Gate *gate, const StoredRun *run, int status, bool is_quiet);
