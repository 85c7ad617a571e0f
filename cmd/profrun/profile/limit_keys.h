/* Reads `limits`. Whether an event exists depends on the engine, so that is checked later, with the plan. */
#pragma once

#include "profile/values.h"

/* `field` points at Limits. */
bool read_limits(KeyReader *reader, const Node *node, void *field);
