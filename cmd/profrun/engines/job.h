/* What is to be measured: a profile, and the program and command that it is applied to. A job is resolved and
 * checked before anything runs, and never changes. It may be executed many times, as with --repeat; see execution.h. */
#pragma once

#include "symbols/targets.h"

typedef struct {
    Arena *arena; /* for all that must outlast an execution */
    const Profile *profile;
    const Program *program; /* with the environment and the folder that it runs in */
    const Targets *targets;
    Strings command;
    const char *input; /* the path of its standard input; NULL for profrun's own */
} Job;
