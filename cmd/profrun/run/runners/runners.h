/* Finds the runner that a command invokes, and checks the names that `harness` takes. */
#pragma once

#include "run/run_options.h"
#include "run/runners/runner.h"

/* NULL if the profile has no `harness`, or the command is no runner's. pytest is measured as a suite. */
const Runner *runner_for(Arena *arena, const Profile *profile, const RunOptions *options);
/* Whether the command is a runner or pytest, and so not a program that the project builds. */
bool starts_tests(Arena *arena, const Profile *profile, const RunOptions *options);
bool harness_check_name(Arena *arena, LocatedText name, Error *error);
