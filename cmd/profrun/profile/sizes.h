/* `sizes`: a case for each size of the input, in which that number stands for {size}. */
#pragma once

#include "profile/values.h"

/* `field` points at the Profile. */
bool read_sizes(KeyReader *reader, const Node *node, void *field);
/* As --sizes takes them. */
bool sizes_set_written(Arena *arena, const char *text, Profile *profile, Error *error);
/* Makes the cases: "1000", or "NAME-1000" for each that the profile has. `command` is that of the command line. */
bool sizes_make_cases(Arena *arena, Strings command, Profile *profile, Error *error);
/* The text with the case's size in it. Either may be NULL. */
const char *with_size(Arena *arena, const char *text, const Case *chosen);
