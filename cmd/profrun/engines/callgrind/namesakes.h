/* Holds the files that a run loaded against those in which its names were resolved. callgrind toggles and dumps by
 * name alone, so a namesake in a plug-in acts on a region. Another copy of a library has the region's functions, but
 * is not part of it. */
#pragma once

#include "engines/callgrind/session.h"

void check_loaded_objects(const Session *session);
