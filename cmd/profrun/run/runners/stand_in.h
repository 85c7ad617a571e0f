/* Learns just how a runner would start each test, by letting it start profrun in the test's place. That only notes the
 * command, the folder and the environment, and passes. */
#pragma once

#include "run/runners/runner.h"

#define STAND_IN_OPTION "--stand-in"

typedef struct {
    int notes;
    const char *wrapper; /* the command that the runner is to put before each test's: two words, and a space */
    const char *setting; /* NAME=VALUE for the runner's environment */
} StandIn;

bool stand_in_open(Arena *arena, StandIn *stand_in, Error *error);
/* Adds a test for each start, and closes it. `env` gets the variables that are not profrun's own, and those whose names
 * match `always`. `given` are the settings with which the runner was started. */
void stand_in_close(Arena *arena, StandIn *stand_in, Strings given, Strings always, RunnerListing *listing);

/* What profrun does when it is started so. */
bool stand_in_note(Strings command, Error *error);
