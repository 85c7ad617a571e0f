/* The part of a dump's graph that can matter to one region, so that a thousand regions need not each go through all of
 * it. Membership decides the same there as in the whole.
 *
 * A context can be inside only if a name with a role is its own or in its chain, or if such a context leads to it.
 * States flow only from callers, so the part is those contexts with all that leads to them. */
#pragma once

#include "engines/callgrind/splitting/context_graph.h"

typedef VECTOR(uint32_t) Numbers;

/* Set `whole` and zero the rest. Release `arena` when the last part is made. */
typedef struct {
    const ContextGraph *whole;
    Arena arena;
    Table by_name;
    uint32_t *first_in, *in; /* as `first_out` and `out` */
    uint32_t *visits, visit; /* for each context: the last search that reached it */
} SubgraphIndex;

typedef struct {
    const ContextGraph *graph; /* the whole, where that is little larger */
    Numbers contexts;          /* their numbers in the whole, rising; none if it is the whole */
} Subgraph;

Subgraph subgraph_for(Arena *arena, SubgraphIndex *index, const Selector *selector);
uint32_t subgraph_to_whole(const Subgraph *subgraph, uint32_t context);
/* An arc of the whole, whose callee must be in the part, with the part's numbers. */
Arc subgraph_arc(const Subgraph *subgraph, const Arc *arc);
