/* The contexts of one callgrind file and the calls between them, without lines. */
#pragma once

#include "costs/reader.h"
#include "costs/split.h"

typedef struct {
    Name name, file, object;
    uint32_t first_mark, mark_count; /* the names in its chain that have a role, innermost first */
    uint32_t chain_length;
    uint32_t own_distance; /* how far up its chain its own name stands; 0 if nowhere */
    bool recursion, is_named;
    bool is_complete; /* the chain reaches the bottom of the stack */
    bool is_root;     /* some of its cost came with no call */
} Context;

typedef struct {
    uint32_t caller, callee;
    Count count;
} Arc;

/* Contexts are numbered as the file defines their names, and arcs as it lists them. */
typedef struct {
    Arena arena;
    Splitter *splitter;
    Header header;
    VECTOR(Context) contexts;
    VECTOR(Name) marks;
    VECTOR(Arc) arcs;
    VECTOR(Count) self, inclusive; /* a row of events for each context, and for each arc */
    Count *uncalled;               /* for each context: its cost, less what calls to it account for */
    uint32_t *first_out, *out;     /* context N's arcs are out[first_out[N]] up to out[first_out[N + 1]] */
    size_t chained_contexts;
} Graph;

/* Release `arena` even if this fails. */
bool graph_read(Graph *graph, Splitter *splitter, const char *path, Error *error);

static inline const Count *graph_self(const Graph *graph, uint32_t context)
{
    return graph->self.items + context * graph->header.events.count;
}

static inline const Count *graph_inclusive(const Graph *graph, size_t arc)
{
    return graph->inclusive.items + arc * graph->header.events.count;
}

#define EACH_OUT_ARC(arc, graph, context) \
    for (const uint32_t *arc = (graph)->out + (graph)->first_out[context]; /* NOLINT(bugprone-macro-parentheses) */ \
         (arc) < (graph)->out + (graph)->first_out[(context) + 1]; (arc)++)
