/* Checks an output file that an option names. It must not overwrite an input of the command, a program, a profile, a
 * baseline, a callgrind file or a file of a run. This matters because an option whose value is forgotten takes the next
 * word, which is often such a file.
 *
 * Baselines and run folders need no such check, since a baseline replaces only a baseline, and a run only a run. */
#pragma once

#include "cli/arguments.h"
#include "profile/profile.h"

/* The command's input files: those on the command line, including baselines, and those that the profile names.
 * `profile` may be NULL. */
Strings command_files(Arena *arena, const Arguments *arguments, const Profile *profile);
/* Does nothing if the option is absent. */
bool output_check(const Arguments *arguments, OptionId option, Strings inputs, Error *error);
