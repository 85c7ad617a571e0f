/* Converts the command line to the pipeline's options, for the verbs that run or check a job. */
#pragma once

#include "cli/arguments.h"
#include "run/run_options.h"

bool run_options_from(Arena *arena, const Arguments *arguments, const Profile *profile, RunOptions *run, Error *error);
