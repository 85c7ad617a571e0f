/* The checks at the end of an execution: whether valgrind did its job, and what may be missing. */
#pragma once

#include "engines/callgrind/session.h"

/* Fails if valgrind failed. Otherwise it warns of what was lost, and fills in the measurement's regions. */
bool final_checks(Session *session, Error *error);
