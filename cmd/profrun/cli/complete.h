/* Answers the completion scripts in share/completions: `profrun --complete N WORD...` prints what word number N,
 * from 0, could be. A line ":files" asks the shell to offer file names too. */
#pragma once

#include "cli/arguments.h"

/* `words` follow --complete. Returns the exit status. */
int complete(Arena *arena, const Verb *const *verbs, Strings words);
