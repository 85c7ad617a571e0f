/* From changed lines of the source to the functions that hold them, by an object's debug information. */
#pragma once

#include "symbols/object.h"

/* The lines from `first` up to, but not including, `end`. An empty stretch marks where lines were deleted. */
typedef struct {
    int64_t first, end;
} LineStretch;
typedef VECTOR(LineStretch) LineStretches;

typedef struct {
    void *self;
    /* Called once for each source file from which the objects have code. */
    LineStretches (*in_file)(void *self, Arena *arena, const char *path);
} ChangedLines;

/* For each function of the source, its names: a template has one for each instance. */
typedef VECTOR(Strings) ChangedFunctions;

ChangedFunctions find_changed_functions(Arena *arena, Strings objects, ChangedLines changes);
