/* The real functions of one object, by address. A stripped file still has its unwinding table, which says where each
 * begins. Addresses are as linked. */
#pragma once

#include "symbols/object.h"

typedef struct RealFunction {
    uint64_t address, size;
    const Object *object;
    const char *symbol;                              /* the symbol with the fewest leading underscores; or NULL */
    const struct RealFunction *hot_half, *cold_half; /* in f.cold, f; in f, f.cold; otherwise NULL */
} RealFunction;
typedef VECTOR(RealFunction) FunctionIndex;

FunctionIndex function_index_of(Arena *arena, const Object *object);
/* The function that holds an address, which for f.cold is f; or NULL. */
const RealFunction *function_index_find(FunctionIndex index, uint64_t address);
