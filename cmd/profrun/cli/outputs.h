/* The one rule for a file that an option names for profrun to write. It replaces no input of the command, no program,
 * and none of profrun's files of another kind. A forgotten value makes an option take the next word, which is often one
 * of those.
 *
 * Baselines and run folders need no such rule, since they replace only their like. */
#pragma once

#include "cli/arguments.h"
#include "profile/profile.h"

/* The files that the command line names for reading, and its baselines; and those that the profile does, unless that is
 * NULL. */
Strings command_files(Arena *arena, const Arguments *arguments, const Profile *profile);
/* Does nothing if the option is absent. */
bool output_check(const Arguments *arguments, OptionId option, Strings inputs, Error *error);
