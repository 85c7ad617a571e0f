#include "engines/callgrind/splitting/context_graph.h"

static bool begin(void *self, const Header *header, Error *error)
{
    (void)error;
    ((ContextGraph *)self)->header = *header;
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
        if (has_role(graph->splitter, caller)) {
            PUSH(&graph->arena, graph->marks, caller);
            context->mark_count++;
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
                       .first_mark = (uint32_t)graph->marks.count};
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

static void add_cost(void *self, const Site *site, const Count *cost)
{
    ContextGraph *graph = self;
    size_t events = graph->header.events.count;
    counts_add(graph->self.items + site->function * events, cost, events);
}

static void add_arc(void *self, const CallKey *key, Count count, const Count *inclusive)
{
    ContextGraph *graph = self;
    PUSH(&graph->arena, graph->arcs, (Arc){key->site.function, key->callee, count, key->target_line, false});
    for (size_t i = 0; i < graph->header.events.count; i++)
        PUSH(&graph->arena, graph->inclusive, inclusive[i]);
}

static void index_arcs(ContextGraph *graph)
{
    SCRATCH(scratch);
    graph->first_out = NEW(&graph->arena, uint32_t, graph->contexts.count + 1);
    graph->out = NEW(&graph->arena, uint32_t, graph->arcs.count);
    EACH (arc, graph->arcs)
        graph->first_out[arc->caller + 1]++;
    for (size_t i = 0; i < graph->contexts.count; i++)
        graph->first_out[i + 1] += graph->first_out[i];
    uint32_t *placed = NEW(&scratch, uint32_t, graph->contexts.count);
    for (uint32_t i = 0; i < graph->arcs.count; i++) {
        uint32_t caller = graph->arcs.items[i].caller;
        graph->out[graph->first_out[caller] + placed[caller]++] = i;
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
        is_called[arc->callee] |= arc->callee != arc->caller;
        for (size_t event = 0; event < events; event++) {
            graph->uncalled[arc->caller * events + event] += graph_inclusive(graph, i)[event];
            graph->uncalled[arc->callee * events + event] -= graph_inclusive(graph, i)[event];
        }
    }
    for (size_t i = 0; i < graph->contexts.count; i++) {
        Context *context = &graph->contexts.items[i];
        context->is_root = !is_called[i] || (context->chain_length == 0 && graph->uncalled[i * events] > 0);
    }
}

/* A context that only a loop leads to is no recursion either. */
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

bool context_graph_read(ContextGraph *graph, Splitter *splitter, const char *path, Error *error)
{
    *graph = (ContextGraph){.splitter = splitter};
    if (!read_callgrind(
            path, &(Sink){graph, begin, add_context, place_context, add_cost, add_arc, NULL, false, true, NULL}, error))
        return false;
    splitter->max_chained_contexts = MAX(splitter->max_chained_contexts, graph->chained_contexts);
    find_loops(graph);
    index_arcs(graph);
    find_roots(graph);
    return true;
}
