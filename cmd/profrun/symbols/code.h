/* Questions about a function's machine code and source. */
#pragma once

#include <elfutils/libdw.h>

#include "symbols/object.h"

/* Whether the code at `address` calls an imported function. True where that cannot be told. */
bool code_calls_import(const Object *object, uint64_t address, uint64_t size, const char *import);

typedef struct {
    Dwarf *dwarf;
    int fd;
} Sources;

Sources sources_open(const Object *object);
void sources_close(Sources *sources);
/* The source file of the code at `address`, or "???". It is valid until `sources` is closed. */
const char *sources_find(const Sources *sources, uint64_t address, int *line);
