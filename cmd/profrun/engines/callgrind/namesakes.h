/* Compares the objects that a run loaded with those in which its names were resolved, and warns of two cases. callgrind
 * toggles and dumps by name alone, so a function of the same name in a plug-in acts on a region. And another copy of a
 * library has the region's functions, but is not part of the region. */
#pragma once

#include "engines/callgrind/session.h"

void check_loaded_objects(const Session *session);
