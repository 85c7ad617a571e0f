/* `profrun init` surveys one run, and prints a profile of the program's main phases. It stores nothing. */
#pragma once

#include "cli/arguments.h"

extern const Verb init_verb;
