/* Which runner a command is of, and the names that `harness` takes. */
#pragma once

#include "run/run_options.h"
#include "run/runners/runner.h"

/* NULL if the profile has no `harness`, or the command is no runner's. pytest is measured as a suite. */
const Runner *runner_for(Arena *arena, const Profile *profile, const RunOptions *options);
/* Whether the command is one of those, or pytest: a tool that is not the project's own. */
bool starts_tests(Arena *arena, const Profile *profile, const RunOptions *options);
bool harness_check_name(Arena *arena, LocatedText name, Error *error);
