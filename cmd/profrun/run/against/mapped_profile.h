/* Turns a profile and its options into those of a private tree. Call it from the user's own folder. */
#pragma once

#include "run/against/tree.h"
#include "run/run_options.h"

/* `profile` and `options` are changed in place, but nothing that they point at is. */
bool map_profile(const PrivateTree *tree, bool is_base, Profile *profile, RunOptions *options, Error *error);
/* The path that a word of a command may name: all of it, or an option's value. */
const char *path_in_word(const char *word);
