/* One thread's calls, summed by call stack as they happen. Its size grows with the number of different
 * stacks, and not with the number of calls. It needs no library, since it also runs inside the program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "membership/membership.h"

enum { MAX_TRACED_REGIONS = 64, MAX_TREE_NODES = 1 << 21 };

typedef struct {
    Membership regions;
    uint64_t markers; /* a bit for each that is open */
} TraceState;

typedef struct {
    TraceState state;
    uint64_t calls, self_time;
    uint32_t function; /* 0 for code that no traced function is known to hold */
    uint32_t parent, first_child, next_sibling;
    uint32_t folds_into; /* for a recursive call, the ancestor node that is used from here on; or 0 */
    uint32_t is_repeat;  /* its function is also further up */
} TraceNode;

/* Node 0 is the root, and a parent comes before its children. */
typedef struct {
    uint64_t count, overflowed;
    TraceNode nodes[];
} TraceTree;

#define TRACE_TREE_SIZE (sizeof(TraceTree) + MAX_TREE_NODES * sizeof(TraceNode))

/* The tree must be zeroed. Returns the node in which a thread begins. */
uint32_t trace_tree_init(TraceTree *tree, TraceState state);
/* Counts `calls` calls from `caller`, and returns the node in which they run. */
uint32_t trace_tree_call(TraceTree *tree, uint32_t caller, uint32_t function, const Roles *roles, uint64_t calls);
uint32_t trace_tree_change_markers(TraceTree *tree, uint32_t node, uint64_t markers);

/* Returns the node for the same stack with these markers open. */
static inline uint32_t trace_tree_with_markers(TraceTree *tree, uint32_t node, uint64_t markers)
{
    return tree->nodes[node].state.markers == markers ? node : trace_tree_change_markers(tree, node, markers);
}

static inline bool trace_node_is_measured(const TraceNode *node)
{
    return membership_regions(node->state.regions) || node->state.markers;
}
