/* Gives each run of a comparison the same standard input: a file from the same offset, or else /dev/null. */
#pragma once

#include <sys/types.h>

#include "profile/profile.h"

typedef struct {
    off_t offset;     /* -1 unless it is a file */
    bool is_left_out; /* it cannot be read twice, so no run gets it */
} StandardInput;

/* If standard input is left out, this sets the profile's `stdin` to /dev/null. */
StandardInput standard_input_choose(Profile *profile);
/* Refuses a pipe that has data for a run that will not get it. */
bool standard_input_check(StandardInput input, const Profile *profile, Error *error);
/* Reopens standard input at the saved offset, so that no other process shares its file position. */
void standard_input_rewind(StandardInput input);
