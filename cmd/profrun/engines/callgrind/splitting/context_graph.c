#include "engines/callgrind/splitting/context_graph.h"

#include "symbols/demangle.h"

typedef struct {
    uint64_t host;
    Name label;
} FragmentKey;

typedef struct {
    FragmentKey key;
    Count self[];
} FragmentRow;

static bool begin(void *self, const Header *header, Error *error)
{
    (void)error;
    ContextGraph *graph = self;
    graph->header = *header;
    if (graph->fragments.count == 0)
        graph->fragments = (Table){.key_size = sizeof(FragmentKey),
                                   .row_size = sizeof(FragmentRow) + header->events.count * sizeof(Count)};
    return true;
}

static bool has_role(const Splitter *splitter, Name name)
{
    return table_get(&splitter->named, &name) || (splitter->has_whole_object && is_unnamed(name));
}

static void read_chain(ContextGraph *graph, Context *context, const char *chain)
{
    for (const char *end; *chain; chain = *end ? end + 1 : end) {
        end = strchrnul(chain, '\'');
        Name caller = intern_bytes(chain, (size_t)(end - chain));
        context->chain_length++;
        if (caller == context->name && !context->own_distance)
            context->own_distance = context->chain_length;
        /* Which functions have fragments is known only at the end of the file, so with fragments every caller is
         * kept. */
        if (graph->splitter->fragments.sets.count || has_role(graph->splitter, caller)) {
            PUSH(&graph->arena, graph->role_callers, caller);
            context->role_caller_count++;
        }
    }
}

static uint32_t add_context(void *self, const FunctionName *name)
{
    ContextGraph *graph = self;
    const Splitter *splitter = graph->splitter;
    Context context = {.name = name->name,
                       .recursion = name->recursion,
                       .is_named = has_role(splitter, name->name),
                       .first_role_caller = (uint32_t)graph->role_callers.count};
    read_chain(graph, &context, name->context);
    bool is_chained = table_get(&splitter->chained, &context.name) != NULL;
    graph->chained_contexts += is_chained;
    context.is_complete = context.chain_length < (is_chained ? splitter->chain_depth : splitter->depth);
    PUSH(&graph->arena, graph->contexts, context);
    for (size_t i = 0; i < graph->header.events.count; i++)
        PUSH(&graph->arena, graph->self, 0);
    return (uint32_t)graph->contexts.count - 1;
}

static uint32_t place_context(void *self, uint32_t name, Name file, Name object)
{
    Context *context = &((ContextGraph *)self)->contexts.items[name];
    if (!context->file) {
        context->file = file;
        context->object = object;
    }
    return name;
}

static Name label_of(const ContextGraph *graph, const Site *site)
{
    return fragments_label(&graph->splitter->fragments, graph->contexts.items[site->function].object, site->address);
}

uint32_t context_at(const ContextGraph *graph, const Site *site)
{
    Name label = graph->fragments.count ? label_of(graph, site) : NULL;
    uint32_t fragment = label ? table_find(&graph->fragments, &(FragmentKey){site->function, label}) : NO_ROW;
    return fragment == NO_ROW ? site->function : graph->first_fragment + fragment;
}

static FragmentRow *fragment_at(ContextGraph *graph, const Site *site)
{
    Name label = label_of(graph, site);
    return label ? table_put(&graph->arena, &graph->fragments, &(FragmentKey){site->function, label}) : NULL;
}

static void add_cost(void *self, const Site *site, const Count *cost)
{
    ContextGraph *graph = self;
    size_t events = graph->header.events.count;
    FragmentRow *fragment = fragment_at(graph, site);
    counts_add(fragment ? fragment->self : graph->self.items + site->function * events, cost, events);
}

static void add_arc(void *self, const CallKey *key, Count count, const Count *inclusive)
{
    ContextGraph *graph = self;
    const FragmentRow *fragment = fragment_at(graph, &key->site);
    PUSH(&graph->arena, graph->arcs,
         (Arc){key->site.function, key->callee, count, key->target_line, false, fragment ? fragment->key.label : NULL});
    for (size_t i = 0; i < graph->header.events.count; i++)
        PUSH(&graph->arena, graph->inclusive, inclusive[i]);
}

void group_arcs(Arena *arena, const ContextGraph *graph, bool by_callee, uint32_t **first, uint32_t **arcs)
{
    SCRATCH(scratch);
    uint32_t *starts = *first = NEW(arena, uint32_t, graph->contexts.count + 1);
    *arcs = NEW(arena, uint32_t, graph->arcs.count);
    EACH (arc, graph->arcs)
        starts[(by_callee ? arc->callee : arc->caller) + 1]++;
    for (size_t i = 0; i < graph->contexts.count; i++)
        starts[i + 1] += starts[i];
    uint32_t *placed = NEW(&scratch, uint32_t, graph->contexts.count);
    for (uint32_t i = 0; i < graph->arcs.count; i++) {
        uint32_t context = by_callee ? graph->arcs.items[i].callee : graph->arcs.items[i].caller;
        (*arcs)[starts[context] + placed[context]++] = i;
    }
}

static void find_roots(ContextGraph *graph)
{
    size_t events = graph->header.events.count;
    graph->uncalled = NEW(&graph->arena, Count, graph->self.count);
    counts_add(graph->uncalled, graph->self.items, graph->self.count);
    bool *is_called = NEW(&graph->arena, bool, graph->contexts.count);
    for (size_t i = 0; i < graph->arcs.count; i++) {
        const Arc *arc = &graph->arcs.items[i];
        const Context *caller = &graph->contexts.items[arc->caller];
        is_called[arc->callee] |= arc->callee != (caller->fragment ? caller->host : arc->caller);
        for (size_t event = 0; event < events; event++) {
            graph->uncalled[arc->caller * events + event] += graph_inclusive(graph, i)[event];
            graph->uncalled[arc->callee * events + event] -= graph_inclusive(graph, i)[event];
        }
    }
    for (size_t i = 0; i < graph->contexts.count; i++) {
        Context *context = &graph->contexts.items[i];
        context->is_root =
            !is_called[i] || (context->chain_length == 0 && !context->fragment && graph->uncalled[i * events] > 0);
    }
}

/* Finds the jumps to a function's own start that callgrind took for calls. A context that only such jumps lead to is
 * not a recursive one. */
static void find_loops(ContextGraph *graph)
{
    LoadedObjects *loaded = graph->splitter->loaded;
    EACH (arc, graph->arcs) {
        Context *callee = &graph->contexts.items[arc->callee];
        arc->is_loop = loaded && is_same_function(&graph->contexts.items[arc->caller], callee) &&
                       loaded_function_loops(loaded, callee->name, callee->object);
        if (arc->is_loop)
            arc->count = 0;
        callee->is_loop |= arc->is_loop;
    }
    EACH (arc, graph->arcs)
        graph->contexts.items[arc->callee].is_loop &= arc->is_loop;
}

/* callgrind takes a jump to the function's start, or to its cold half, for a call, which lasts until the function
 * returns. What runs meanwhile is the function's own code, and not a callee of the fragment that jumped. */
static bool stays_in_function(const ContextGraph *graph, const Arc *arc)
{
    return arc->is_loop || is_cold_half(graph->contexts.items[arc->callee].name);
}

static void add_fragments(ContextGraph *graph)
{
    size_t events = graph->header.events.count, file_arcs = graph->arcs.count;
    graph->first_fragment = (uint32_t)graph->contexts.count;
    EACH_ROW (const FragmentRow, row, graph->fragments) {
        Context fragment = *AT(graph->contexts, row->key.host);
        fragment.fragment = row->key.label;
        fragment.host = (uint32_t)row->key.host;
        fragment.is_named = false;
        PUSH(&graph->arena, graph->arcs, (Arc){.caller = fragment.host, .callee = (uint32_t)graph->contexts.count});
        PUSH(&graph->arena, graph->contexts, fragment);
        for (size_t event = 0; event < events; event++) {
            PUSH(&graph->arena, graph->self, row->self[event]);
            PUSH(&graph->arena, graph->inclusive, row->self[event]);
        }
    }
    for (size_t i = 0; i < file_arcs; i++) {
        Arc *arc = &graph->arcs.items[i];
        if (!arc->fragment || stays_in_function(graph, arc))
            continue;
        uint32_t fragment = table_find(&graph->fragments, &(FragmentKey){arc->caller, arc->fragment});
        arc->caller = graph->first_fragment + fragment;
        counts_add(graph->inclusive.items + (file_arcs + fragment) * events, graph_inclusive(graph, i), events);
    }
}

bool context_graph_read(ContextGraph *graph, Splitter *splitter, const char *path, Error *error)
{
    *graph = (ContextGraph){.splitter = splitter};
    if (!read_callgrind(path,
                        &(Sink){graph, begin, add_context, place_context, add_cost, add_arc, NULL,
                                splitter->fragments.sets.count > 0, true, NULL},
                        error))
        return false;
    splitter->max_chained_contexts = MAX(splitter->max_chained_contexts, graph->chained_contexts);
    find_loops(graph);
    add_fragments(graph);
    group_arcs(&graph->arena, graph, false, &graph->first_out, &graph->out);
    find_roots(graph);
    return true;
}
