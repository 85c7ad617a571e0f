/* Learns exactly how a runner would start each test, by having it start a stand-in instead. The stand-in is profrun
 * itself: it records the command, the folder and the environment, and reports success. */
#pragma once

#include "run/runners/runner.h"

#define STAND_IN_OPTION "--stand-in"

typedef struct {
    int notes;
    const char *wrapper; /* the command that the runner is to put before each test's: "PROFRUN --stand-in" */
    const char *setting; /* NAME=VALUE for the runner's environment */
} StandIn;

bool stand_in_open(Arena *arena, StandIn *stand_in, Error *error);
/* Adds a test to `listing` for each time that the stand-in was started, and closes `stand_in`. A test's `env` gets the
 * variables that differ from profrun's own, and those whose names match `always`. It leaves out `given`, the settings
 * that profrun itself gave the runner. */
void stand_in_close(Arena *arena, StandIn *stand_in, Strings given, Strings always, RunnerListing *listing);

/* What profrun does when it is started as the stand-in. */
bool stand_in_note(Strings command, Error *error);
