/* The inlined functions that a pattern matches, each once, for lists that people read. */
#pragma once

#include "symbols/inlines.h"
#include "symbols/program.h"

typedef struct {
    const char *name; /* demangled, and interned */
    const Object *object;
    uint64_t address, size; /* the lowest address of any copy; the size of all copies together */
} ListedFunction;
typedef VECTOR(ListedFunction) ListedFunctions;

/* If `pattern` is NULL, lists all functions except those from libraries' sources, which would far outnumber the
 * program's own. */
ListedFunctions list_inlined(Arena *arena, Objects objects, const char *pattern);
