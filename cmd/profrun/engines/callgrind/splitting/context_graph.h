/* The contexts of one dump and the calls between them, without lines. A context is a function together with its chain:
 * the names of its nearest callers, which callgrind writes as f'g'h. An arc is all calls from one place to one context.
 *
 * A fragment of a function, such as an inlined copy with roles of its own, becomes a context too, as if its host had
 * called it. It takes over the cost at its addresses, and the calls made from them. */
#pragma once

#include "engines/callgrind/splitting/selector.h"
#include "format/reader.h"

typedef struct {
    Name name, file, object;
    uint32_t first_role_caller, role_caller_count; /* in `role_callers`: its callers with a role, innermost first */
    uint32_t chain_length;
    uint32_t own_distance; /* how far up its chain its own name appears; 0 if nowhere */
    bool recursion, is_named;
    bool is_complete; /* the chain reaches the bottom of the stack */
    bool is_root;     /* some of its cost came with no call */
    bool is_loop;     /* only loops lead to it */
    Name fragment;    /* its label, if it is a fragment of another context; or NULL */
    uint32_t host;    /* the context of which it is a fragment */
} Context;

typedef struct {
    uint32_t caller, callee;
    Count count;
    uint32_t target_line;
    bool is_loop;  /* a jump to the function's own first instruction, which callgrind takes for a call */
    Name fragment; /* the label of the code that makes the call; or NULL */
} Arc;

/* Contexts are numbered as the file defines their names, and arcs as it lists them. Fragments, and the arcs to them,
 * come last. */
typedef struct {
    Arena arena;
    Splitter *splitter;
    Header header;
    VECTOR(Context) contexts;
    VECTOR(Name) role_callers;
    VECTOR(Arc) arcs;
    VECTOR(Count) self, inclusive; /* a row of events for each context, and for each arc */
    Count *uncalled;               /* for each context: its cost, less what calls to it account for */
    uint32_t *first_out, *out;     /* context N's arcs are out[first_out[N]] up to out[first_out[N + 1]] */
    Table fragments;               /* by host and label, in the order of their contexts */
    uint32_t first_fragment;
    size_t chained_contexts;
} ContextGraph;

/* Release `arena` even if this fails. */
bool context_graph_read(ContextGraph *graph, Splitter *splitter, const char *path, Error *error);

/* Makes an index like `first_out` and `out`. */
void group_arcs(Arena *arena, const ContextGraph *graph, bool by_callee, uint32_t **first, uint32_t **arcs);

/* The context that a cost in the file belongs to: its function's, or a fragment of it. */
uint32_t context_at(const ContextGraph *graph, const Site *site);

static inline bool is_same_function(const Context *a, const Context *b)
{
    return a->name == b->name && a->file == b->file && a->object == b->object;
}

static inline const Count *graph_self(const ContextGraph *graph, uint32_t context)
{
    return graph->self.items + context * graph->header.events.count;
}

static inline const Count *graph_inclusive(const ContextGraph *graph, size_t arc)
{
    return graph->inclusive.items + arc * graph->header.events.count;
}

#define EACH_OUT_ARC(arc, graph, context) \
    for (const uint32_t *arc = (graph)->out + (graph)->first_out[context]; /* NOLINT(bugprone-macro-parentheses) */ \
         (arc) < (graph)->out + (graph)->first_out[(context) + 1]; (arc)++)
