/* The pointers in a file that the loader fills in. Addresses are as linked. */
#pragma once

#include "symbols/object.h"

typedef struct {
    uint64_t slot;
    uint64_t target;    /* 0 if it is in another file */
    const char *symbol; /* NULL if it has none */
    bool is_resolver;   /* `target` is an IFUNC resolver, whose result goes into the slot */
} Relocation;
typedef VECTOR(Relocation) Relocations;

Relocations read_relocations(Arena *arena, const Object *object);
