#include "engines/native/calltree.h"

static bool same_state(const TraceState *a, const TraceState *b)
{
    return membership_equal(a->regions, b->regions) && a->markers == b->markers;
}

/* A recursive call is folded into an ancestor, to keep the tree small. It is never folded across another function's
 * outermost frame, or that function would lose the cost. */
static void find_recursion(const TraceTree *tree, TraceNode *node)
{
    bool may_fold = true;
    for (uint32_t up = node->parent; up; up = tree->nodes[up].parent) {
        const TraceNode *ancestor = &tree->nodes[up];
        if (ancestor->function == node->function) {
            node->is_repeat = true;
            if (may_fold && same_state(&ancestor->state, &node->state) && (ancestor->is_repeat || up == node->parent))
                node->folds_into = up;
            return;
        }
        may_fold = may_fold && ancestor->is_repeat;
    }
}

static uint32_t child(TraceTree *tree, uint32_t parent, uint32_t function, const TraceState *state)
{
    TraceNode *nodes = tree->nodes;
    for (uint32_t at = nodes[parent].first_child; at; at = nodes[at].next_sibling)
        if (nodes[at].function == function && same_state(&nodes[at].state, state))
            return at;
    if (tree->count == MAX_TREE_NODES) {
        tree->overflowed = true;
        return parent;
    }
    uint32_t added = (uint32_t)tree->count;
    nodes[added] =
        (TraceNode){*state, .function = function, .parent = parent, .next_sibling = nodes[parent].first_child};
    find_recursion(tree, &nodes[added]);
    tree->count++;
    return nodes[parent].first_child = added;
}

uint32_t trace_tree_init(TraceTree *tree, TraceState state)
{
    tree->count = 1;
    return child(tree, 0, 0, &state);
}

uint32_t trace_tree_call(TraceTree *tree, uint32_t caller, uint32_t function, const Roles *roles, uint64_t calls)
{
    TraceState state = tree->nodes[caller].state;
    state.regions = membership_enter(state.regions, *roles);
    uint32_t node = child(tree, caller, function, &state);
    tree->nodes[node].calls += calls;
    return tree->nodes[node].folds_into ? tree->nodes[node].folds_into : node;
}

uint32_t trace_tree_change_markers(TraceTree *tree, uint32_t node, uint64_t markers)
{
    TraceState state = tree->nodes[node].state;
    state.markers = markers;
    return child(tree, tree->nodes[node].parent, tree->nodes[node].function, &state);
}
