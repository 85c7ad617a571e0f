/* `profrun run` runs the program under the profile, stores the run, and holds it to its limits. It is the default
 * verb. */
#pragma once

#include "cli/arguments.h"

extern const Verb run_verb;
