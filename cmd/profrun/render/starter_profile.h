/* The profile that `profrun init` prints. Every region in it resolves in the program, so it runs as it stands. */
#pragma once

#include <stdio.h>

#include "costs/costs.h"
#include "symbols/program.h"

/* `words` are the command, and `costs` are of all of its run. */
void starter_profile_print(Arena *arena, FILE *out, const Program *program, Strings words, const Costs *costs);
