/* What the compiler did to the functions that regions name, as far as debug information tells: where it inlined
 * them, and which others it folded into them. Reading that is slow, so it happens on a thread, while the program
 * runs. */
#pragma once

#include <pthread.h>

#include "symbols/targets.h"

typedef struct {
    Strings inlined;          /* "f into g", sorted */
    bool is_inlining_unknown; /* a function of the user's own has no debug information that can be read */
} RegionFindings;

typedef struct {
    Arena arena;
    const Program *program;
    const Targets *targets;
    pthread_t thread;
    bool running;
    /* These are valid after compiler_check_wait: */
    RegionFindings *findings; /* for each target */
    Strings warnings;
} CompilerCheck;

void compiler_check_start(CompilerCheck *check, const Program *program, const Targets *targets);
/* Afterwards, release `arena`. */
void compiler_check_wait(CompilerCheck *check);
