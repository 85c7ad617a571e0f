/* The line of the user's own that an instruction belongs to: the innermost of its source frames that is the user's. */
#pragma once

#include "analysis/hide.h"
#include "analysis/own_code.h"

typedef struct {
    Name file, function, function_file; /* all NULL for library code */
    uint64_t line;
} OwnPlace;

/* Remembers which files and functions are the user's. */
typedef struct {
    Arena *arena;
    const OwnCode *own;
    NameFilter hidden; /* matching functions count as library code */
    Table answers;
} OwnPlacer;

OwnPlacer own_placer(Arena *arena, const OwnCode *own, NameFilter hidden);
/* Code that the compiler gave no line is put on its function's first. */
OwnPlace own_place_of(OwnPlacer *placer, const Costs *costs, Site site);
/* Stands for library code that has no own line above it. */
OwnPlace place_of_function(Name function, Name file);
