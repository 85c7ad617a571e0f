/* Reads `limits`. Whether an event exists depends on the engine, so that is checked later, with the plan. */
#pragma once

#include "profile/values.h"

/* `field` points at Limits. */
bool read_limits(KeyReader *reader, const Node *node, void *field);
/* Adds a limit from the command line, such as "Ir:+1%". It replaces any limit with the same subject, a region's
 * own included. */
bool limit_add_written(Arena *arena, const char *text, Profile *profile, Error *error);
