/* The key `sizes` makes a case for each size of the input, in which {size} is replaced by that number. */
#pragma once

#include "profile/values.h"

/* `field` points at the Profile. */
bool read_sizes(KeyReader *reader, const Node *node, void *field);
/* Sets the sizes from the value of --sizes. */
bool sizes_set_written(Arena *arena, const char *text, Profile *profile, Error *error);
/* Makes a case for each size, named like "1000". If the profile has cases, each is repeated at every size, named like
 * "NAME-1000". `command` is the one from the command line. */
bool sizes_make_cases(Arena *arena, Strings command, Profile *profile, Error *error);
/* Replaces {size} in `text` with the case's size. `text` and `chosen` may be NULL. */
const char *with_size(Arena *arena, const char *text, const Case *chosen);
