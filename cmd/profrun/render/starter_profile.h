/* The profile that `profrun init` prints. Every region in it resolves in the program, so it runs without editing. */
#pragma once

#include <stdio.h>

#include "costs/costs.h"
#include "symbols/program.h"

/* `words` are the command, and `costs` are those of a run of the whole program. */
void starter_profile_print(Arena *arena, FILE *out, const Program *program, Strings words, const Costs *costs);
