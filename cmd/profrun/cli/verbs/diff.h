/* `profrun diff` compares two runs, files or baselines, and applies the limits of the profile that -p names. */
#pragma once

#include "cli/arguments.h"

extern const Verb diff_verb;
