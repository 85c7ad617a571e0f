/* `profrun accept`: makes a finished run the baseline, whatever its limits said. */
#pragma once

#include "cli/arguments.h"

extern const Verb accept_verb;
