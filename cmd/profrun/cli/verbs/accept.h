/* `profrun accept` makes a finished run the baseline, even if it exceeded its limits. */
#pragma once

#include "cli/arguments.h"

extern const Verb accept_verb;
