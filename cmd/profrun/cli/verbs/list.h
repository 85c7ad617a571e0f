/* `profrun list` lists the functions that can be regions. It runs nothing of the program. */
#pragma once

#include "cli/arguments.h"

extern const Verb list_verb;
