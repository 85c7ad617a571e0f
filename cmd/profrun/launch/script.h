/* What Linux does to run a file that begins with `#!`. */
#pragma once

#include "base/text.h"

/* The arguments that a script's interpreter would get, with its path first. The command comes back as it is if it
 * names no script, or one whose interpreter cannot be run by that path. `cwd` may be NULL. */
Strings with_interpreter(Arena *arena, Strings command, Strings environment, const char *cwd);
