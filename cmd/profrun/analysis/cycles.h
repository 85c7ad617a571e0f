/* Finds the cycles of a call graph: Tarjan's strongly connected components. It uses no recursion, since chains of
 * calls can be very long. */
#pragma once

#include "costs/costs.h"

typedef struct {
    const void *self;
    size_t count; /* of the nodes, which are numbered from 0 */
    /* A node's nth callee, or NO_ROW past its last. */
    uint32_t (*callee)(const void *self, uint32_t node, uint32_t nth);
} CallGraph;

/* Returns the number of each node's cycle. A node that is in no cycle gets a number of its own. The numbers count from
 * 0, and a callee's number is never higher than its caller's. */
uint32_t *find_cycles(Arena *arena, CallGraph graph);
/* The same for each function of the costs, where all contexts of a function are one node. */
uint32_t *cycles_of_costs(Arena *arena, const Costs *costs);
