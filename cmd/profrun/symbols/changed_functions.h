/* From changed lines of the source to the functions that hold them, by an object's debug information. */
#pragma once

#include "symbols/object.h"

/* From `first` up to, but without, `end`. An empty one is where lines were taken out. */
typedef struct {
    int64_t first, end;
} LineStretch;
typedef VECTOR(LineStretch) LineStretches;

typedef struct {
    void *self;
    /* It is asked once for each file that the objects have code of. */
    LineStretches (*in_file)(void *self, Arena *arena, const char *path);
} ChangedLines;

/* For each function of the source, its names: a template has one for each instance. */
typedef VECTOR(Strings) ChangedFunctions;

ChangedFunctions find_changed_functions(Arena *arena, Strings objects, ChangedLines changes);
