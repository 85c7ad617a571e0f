/* Finds the main phases of a program from a run of the whole program, for `profrun init`.
 *
 * The search descends from main for as long as one call holds most of the cost, and takes the user's own functions that
 * it meets. A function that merely wraps the rest is not a phase. */
#pragma once

#include "analysis/summary.h"
#include "symbols/program.h"

typedef struct {
    const Item *item;
    Count cost;
} Phase;
typedef VECTOR(Phase) Phases;

/* The summary is by function. The most expensive phase comes first. */
Phases find_phases(Arena *arena, const Program *program, const Summary *summary);
