#include "engines/callgrind/splitting/subgraph.h"

typedef struct {
    Name name;
    Numbers contexts; /* with that name, or with it in their chain */
} Mentions;

static void add_mention(SubgraphIndex *index, Name name, uint32_t context)
{
    Mentions *mentions = table_get(&index->by_name, &name);
    if (mentions)
        PUSH(&index->arena, mentions->contexts, context);
}

static void build_index(SubgraphIndex *index)
{
    const ContextGraph *graph = index->whole;
    Arena *arena = &index->arena;
    index->by_name = TABLE(Name, Mentions);
    EACH_ROW (const Name, name, graph->splitter->named)
        table_add(arena, &index->by_name, name);
    for (size_t i = graph->first_fragment; i < graph->contexts.count; i++)
        table_add(arena, &index->by_name, &graph->contexts.items[i].name);
    for (uint32_t i = 0; i < graph->contexts.count; i++) {
        const Context *context = &graph->contexts.items[i];
        add_mention(index, context->name, i);
        for (uint32_t caller = 0; caller < context->role_caller_count; caller++)
            add_mention(index, graph->role_callers.items[context->first_role_caller + caller], i);
    }
    index->visits = NEW(arena, uint32_t, graph->contexts.count);
    group_arcs(arena, graph, true, &index->first_in, &index->in);
}

static void visit(Arena *arena, SubgraphIndex *index, uint32_t context, Numbers *found)
{
    if (index->visits[context] != index->visit)
        PUSH(arena, *found, context);
    index->visits[context] = index->visit;
}

static void visit_mentions(Arena *arena, SubgraphIndex *index, Name name, Numbers *found)
{
    const Mentions *mentions = table_get(&index->by_name, &name);
    for (size_t i = 0; mentions && i < mentions->contexts.count; i++)
        visit(arena, index, mentions->contexts.items[i], found);
}

static Numbers find_contexts(Arena *arena, SubgraphIndex *index, const Selector *selector)
{
    const ContextGraph *graph = index->whole;
    Numbers found = {0};
    Table names = selector_symbols(arena, selector);
    index->visit++;
    bool has_fragments = selector->member_set || selector->excluded_set;
    for (size_t i = graph->first_fragment; has_fragments && i < graph->contexts.count; i++)
        if (selector_fragment_roles(selector, graph->contexts.items[i].fragment))
            table_add(arena, &names, &graph->contexts.items[i].name);
    EACH_ROW (const Name, name, names)
        visit_mentions(arena, index, *name, &found);
    for (size_t next = 0; next < found.count; next++)
        EACH_OUT_ARC (arc, graph, found.items[next])
            visit(arena, index, graph->arcs.items[*arc].callee, &found);
    for (size_t next = 0; next < found.count; next++)
        for (uint32_t i = index->first_in[found.items[next]]; i < index->first_in[found.items[next] + 1]; i++)
            visit(arena, index, graph->arcs.items[index->in[i]].caller, &found);
    return found;
}

static int compare_numbers(const void *a, const void *b)
{
    return ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* Contexts and arcs keep their order, so that sums are rounded alike. */
static const ContextGraph *extract(Arena *arena, const SubgraphIndex *index, const Subgraph *subgraph)
{
    SCRATCH(scratch);
    const ContextGraph *whole = index->whole;
    size_t events = whole->header.events.count;
    ContextGraph *graph = NEW(arena, ContextGraph, 1);
    *graph = (ContextGraph){.splitter = whole->splitter,
                            .header = whole->header,
                            .uncalled = NEW(arena, Count, subgraph->contexts.count * events)};
    graph->role_callers.items = whole->role_callers.items;
    Numbers arcs = {0};
    EACH (context, subgraph->contexts) {
        counts_add(graph->uncalled + graph->contexts.count * events, whole->uncalled + *context * events, events);
        PUSH(arena, graph->contexts, whole->contexts.items[*context]);
        for (size_t event = 0; event < events; event++)
            PUSH(arena, graph->self, graph_self(whole, *context)[event]);
        for (uint32_t i = index->first_in[*context]; i < index->first_in[*context + 1]; i++)
            PUSH(&scratch, arcs, index->in[i]);
    }
    SORT(arcs, compare_numbers);
    EACH (number, arcs) {
        PUSH(arena, graph->arcs, subgraph_arc(subgraph, &whole->arcs.items[*number]));
        for (size_t event = 0; event < events; event++)
            PUSH(arena, graph->inclusive, graph_inclusive(whole, *number)[event]);
    }
    group_arcs(arena, graph, false, &graph->first_out, &graph->out);
    return graph;
}

Subgraph subgraph_for(Arena *arena, SubgraphIndex *index, const Selector *selector)
{
    SCRATCH(scratch);
    Subgraph subgraph = {.graph = index->whole};
    /* These give roles by object, or to every stack. */
    if (selector->everything || selector->whole_object || selector->excluded_library)
        return subgraph;
    if (!index->visit)
        build_index(index);
    Numbers found = find_contexts(&scratch, index, selector);
    if (2 * found.count > index->whole->contexts.count)
        return subgraph;
    SORT(found, compare_numbers);
    EACH (context, found)
        PUSH(arena, subgraph.contexts, *context);
    subgraph.graph = extract(arena, index, &subgraph);
    return subgraph;
}

uint32_t subgraph_to_whole(const Subgraph *subgraph, uint32_t context)
{
    return subgraph->contexts.count ? subgraph->contexts.items[context] : context;
}

static uint32_t from_whole(const Subgraph *subgraph, uint32_t context)
{
    Numbers all = subgraph->contexts;
    const uint32_t *found = all.count ? bsearch(&context, all.items, all.count, sizeof context, compare_numbers) : NULL;
    return found ? (uint32_t)(found - all.items) : context;
}

Arc subgraph_arc(const Subgraph *subgraph, const Arc *arc)
{
    Arc renumbered = *arc;
    renumbered.caller = from_whole(subgraph, arc->caller);
    renumbered.callee = from_whole(subgraph, arc->callee);
    return renumbered;
}
