/* What Linux does to run a file that begins with `#!`. */
#pragma once

#include "base/text.h"

/* Returns the command that the kernel would run for a script, which begins with the interpreter's path. The command is
 * returned unchanged if it names no script, or if the interpreter cannot be run by that path. `cwd` may be NULL. */
Strings with_interpreter(Arena *arena, Strings command, Strings environment, const char *cwd);
