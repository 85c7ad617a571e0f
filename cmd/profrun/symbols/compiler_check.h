/* Checks the real functions that regions name against the debug information: which other functions the compiler
 * folded into them, and which of them have no debug information. That is slow, so it runs on a thread while the
 * program runs. */
#pragma once

#include <pthread.h>

#include "symbols/targets.h"

typedef struct {
    Arena arena;
    const Program *program;
    const Targets *targets;
    pthread_t thread;
    bool running;
    /* These are valid after compiler_check_wait: */
    bool *is_inlining_unknown; /* for each target: one of its functions has no debug information that can be read */
    Caveats caveats;
} CompilerCheck;

void compiler_check_start(CompilerCheck *check, const Program *program, const Targets *targets);
/* Afterwards, release `arena`. */
void compiler_check_wait(CompilerCheck *check);
