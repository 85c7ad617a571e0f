/* `profrun annotate` prints source with the cost of each line. */
#pragma once

#include "cli/arguments.h"

extern const Verb annotate_verb;
