/* Which of the functions that regions name are inlined, and where. */
#pragma once

#include <pthread.h>

#include "symbols/targets.h"

/* A function that a region names, of which some calls are inlined. */
typedef struct {
    const Target *target;
    const char *name;
    Strings callers;
} Inlined;

/* Reading DWARF is slow, so it happens on a thread, while the program runs. */
typedef struct {
    Arena arena;
    const Program *program;
    const Targets *targets;
    VECTOR(Inlined) found; /* valid after inline_check_wait */
    pthread_t thread;
    bool running;
} InlineCheck;

void inline_check_start(InlineCheck *check, const Program *program, const Targets *targets);
/* Afterwards, release `arena`. */
void inline_check_wait(InlineCheck *check);
const char *inlined_warning(Arena *arena, const Inlined *inlined);
