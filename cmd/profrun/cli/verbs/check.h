/* `profrun check` shows what a profile's names resolve to, and which engines a program is ready for. It runs nothing
 * of the program. */
#pragma once

#include "cli/arguments.h"

extern const Verb check_verb;
