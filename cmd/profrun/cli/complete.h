/* The back end of the completion scripts in share/completions. `profrun --complete N WORD...` prints the candidates for
 * word N, counting from 0. A line ":files" asks the shell to offer file names too. */
#pragma once

#include "cli/arguments.h"

/* `words` follow --complete. Returns the exit status. */
int complete(Arena *arena, const Verb *const *verbs, Strings words);
