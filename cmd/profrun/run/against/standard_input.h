/* Gives each run of a comparison the same standard input: a file from the same place, or else nothing. */
#pragma once

#include <sys/types.h>

#include "profile/profile.h"

typedef struct {
    off_t offset;     /* -1 unless it is a file */
    bool is_left_out; /* it cannot be read twice, so no run does */
} StandardInput;

/* It may give the profile an empty `stdin`. */
StandardInput standard_input_choose(Profile *profile);
/* Refuses a pipe that has data for a run that will not get it. */
bool standard_input_check(StandardInput input, const Profile *profile, Error *error);
/* From then on this process reads the file from that place, and shares its position with no other. */
void standard_input_rewind(StandardInput input);
