/* Decides how much of each context and each call belongs to one region.
 *
 * Read from the bottom, a stack passes through these states: waiting for a `within` function, outside,
 * inside, and excluded; or re-entered, by a signal handler. A context stands for many stacks, so it has a set
 * of states. Its chain narrows that set, and so do its callers' sets. A context that may be both inside and not
 * is shared out by cost. */
#pragma once

#include "costs/graph.h"

typedef uint8_t States;

typedef struct {
    const Graph *graph;
    const Selector *selector;
    States start;
    /* For each context: */
    uint8_t *roles;
    States *evidence, *states; /* what its chain allows above it; where it can be */
    double *weight;            /* how much of it is inside */
    uint32_t *distance;        /* calls from the region's entry, at the least */
    double *kept;              /* for each event too: how much of its inclusive cost is not excluded; or NULL */

    double scale[MOST_EVENTS]; /* makes the shared contexts add up to what the total leaves for them */
} Membership;

/* How much of a call's caller, and of its callee, is inside. */
typedef struct {
    double before, after;
    bool is_doubtful;
} Share;

/* Also fills in all of the tally but its costs. */
Membership membership_decide(Arena *arena, const Graph *graph, const Selector *selector, Tally *tally);
Share membership_share(const Membership *membership, const Arc *arc);
bool membership_is_shared(const Membership *membership, uint32_t context);
