/* `profrun run` runs the program under the profile, stores the run, and holds it to its limits. It is the default
 * verb. */
#pragma once

#include "cli/arguments.h"

extern const Verb run_verb;
/* For a runner that has started profrun in the place of a test; see run/runners/stand_in.h. */
int stand_in_for_test(Arena *arena, Strings command);
