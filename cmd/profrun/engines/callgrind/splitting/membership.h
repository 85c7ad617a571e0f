/* Decides how much of each context and each call belongs to one region.
 *
 * Given a whole stack, that is easy. Read it from the bottom, with a small state machine. It begins WAITING if the
 * region has a `within` function, and OUTSIDE if not. That function leads from WAITING to OUTSIDE, a member from
 * OUTSIDE to INSIDE, and an excluded function from anywhere to EXCLUDED. A signal handler that calls the member which
 * it interrupted leads to REENTERED. An instruction counts if its stack ends INSIDE.
 *
 * But callgrind keeps only the last few callers, so one context stands for many stacks, and has a set of states. The
 * sets are found in two steps. First comes a context's own evidence: run the machine over its chain, from the start
 * state if the chain is complete, and otherwise from every state. Then states flow from the roots along the arcs, each
 * callee keeping those that agree with its evidence, until no set grows.
 *
 * The region's total does not depend on those sets being narrow. It is the inclusive cost of the arcs that enter the
 * region, less that of the arcs that leave it, and callgrind measured both exactly. Members and excluded functions get
 * long chains, so that such arcs can be recognised. If one is still in doubt, the total errs upwards and is marked as
 * an upper bound.
 *
 * What may be uncertain is only who spent that total. A context that may be both inside and not, such as a malloc deep
 * below, is shared: its weight is the share of the calls to it that come from inside, by cost. The shared contexts are
 * then scaled to fill exactly what the certain ones leave of the total, and that amount is reported as estimated.
 *
 * A fragment is a context like any other, but chains do not name it. So a host in a chain may have made the call from
 * one of its fragments or from elsewhere, and only the arcs tell which. */
#pragma once

#include "costs/tally.h"
#include "engines/callgrind/splitting/context_graph.h"

typedef uint8_t States;

typedef struct {
    const ContextGraph *graph;
    const Selector *selector;
    States start;
    /* For each context: */
    uint8_t *roles;
    States *evidence, *states; /* the states that its chain allows in its caller; its own possible states */
    double *weight;            /* how much of it is inside */
    uint32_t *distance;        /* the least number of calls from the region's entry */
    double *kept;              /* for each event too: how much of its inclusive cost is not excluded; or NULL */

    Count total[MAX_EVENTS];
    double scale[MAX_EVENTS]; /* makes the shared contexts add up to what the total leaves for them */
} Membership;

/* How much of a call's caller, and of its callee, is inside. */
typedef struct {
    double before, after;
    bool is_doubtful;
} Share;

/* Also fills in every field of the tally except its costs. */
Membership membership_decide(Arena *arena, const ContextGraph *graph, const Selector *selector, Tally *tally);
Share membership_share(const Membership *membership, const Arc *arc);
bool membership_is_shared(const Membership *membership, uint32_t context);
