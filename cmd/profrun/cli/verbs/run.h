/* `profrun run` runs the program under the profile, stores the run, and checks its limits. It is the default verb. */
#pragma once

#include "cli/arguments.h"

extern const Verb run_verb;
/* The entry point when a test runner starts profrun instead of a test; see run/runners/stand_in.h. */
int stand_in_for_test(Arena *arena, Strings command);
