/* The inlined functions that a pattern matches, each once, for lists that people read. */
#pragma once

#include "symbols/inlines.h"
#include "symbols/program.h"

typedef struct {
    const char *name; /* demangled, and interned */
    const Object *object;
    uint64_t address, size; /* of its first copy; of them all */
} ListedFunction;
typedef VECTOR(ListedFunction) ListedFunctions;

/* With no pattern: all but those from libraries' sources, which would drown the program's own. */
ListedFunctions list_inlined(Arena *arena, Objects objects, const char *pattern);
