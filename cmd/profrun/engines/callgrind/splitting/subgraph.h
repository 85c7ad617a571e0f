/* A subgraph holds the contexts of a dump that can matter to one region, so that a thousand regions need not each go
 * through all of it. Membership gives the same answer in the subgraph as in the whole graph.
 *
 * A context can be inside only if a name with a role is its own or in its chain, or if such a context leads to it.
 * States flow only from callers, so the subgraph is those contexts and all their direct and indirect callers. */
#pragma once

#include "engines/callgrind/splitting/context_graph.h"

typedef VECTOR(uint32_t) Numbers;

/* Set `whole` and zero the other fields. Release `arena` after the last subgraph is made. */
typedef struct {
    const ContextGraph *whole;
    Arena arena;
    Table by_name;
    uint32_t *first_in, *in; /* like `first_out` and `out`, for incoming arcs */
    uint32_t *visits, visit; /* for each context: the last search that reached it */
} SubgraphIndex;

typedef struct {
    const ContextGraph *graph; /* the whole graph, if the subgraph would be more than half of it */
    Numbers contexts;          /* their numbers in the whole, rising; none if it is the whole */
} Subgraph;

Subgraph subgraph_for(Arena *arena, SubgraphIndex *index, const Selector *selector);
uint32_t subgraph_to_whole(const Subgraph *subgraph, uint32_t context);
/* Renumbers an arc of the whole graph for the subgraph, which must hold its callee. */
Arc subgraph_arc(const Subgraph *subgraph, const Arc *arc);
