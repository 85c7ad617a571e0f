/* `profrun history`: each region's trend over a range of commits, and the commits that moved it. */
#pragma once

#include "cli/arguments.h"

extern const Verb history_verb;
