#include "engines/callgrind/splitting/context_graph.h"

#include "symbols/demangle.h"

typedef struct {
    uint64_t host;
    Name label;
} PartKey;

typedef struct {
    PartKey key;
    Count self[];
} PartRow;

static bool begin(void *self, const Header *header, Error *error)
{
    (void)error;
    ContextGraph *graph = self;
    graph->header = *header;
    if (graph->parts.count == 0)
        graph->parts =
            (Table){.key_size = sizeof(PartKey), .row_size = sizeof(PartRow) + header->events.count * sizeof(Count)};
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
        /* Which names have parts is known only at the end. */
        if (graph->splitter->parts.sets.count || has_role(graph->splitter, caller)) {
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

static Name label_of(const ContextGraph *graph, const Site *site)
{
    return parts_label(&graph->splitter->parts, graph->contexts.items[site->function].object, site->address);
}

uint32_t context_at(const ContextGraph *graph, const Site *site)
{
    Name label = graph->parts.count ? label_of(graph, site) : NULL;
    uint32_t part = label ? table_find(&graph->parts, &(PartKey){site->function, label}) : NO_ROW;
    return part == NO_ROW ? site->function : graph->first_part + part;
}

static PartRow *part_at(ContextGraph *graph, const Site *site)
{
    Name label = label_of(graph, site);
    return label ? table_put(&graph->arena, &graph->parts, &(PartKey){site->function, label}) : NULL;
}

static void add_cost(void *self, const Site *site, const Count *cost)
{
    ContextGraph *graph = self;
    size_t events = graph->header.events.count;
    PartRow *part = part_at(graph, site);
    counts_add(part ? part->self : graph->self.items + site->function * events, cost, events);
}

static void add_arc(void *self, const CallKey *key, Count count, const Count *inclusive)
{
    ContextGraph *graph = self;
    const PartRow *part = part_at(graph, &key->site);
    PUSH(&graph->arena, graph->arcs,
         (Arc){key->site.function, key->callee, count, key->target_line, false, part ? part->key.label : NULL});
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
        is_called[arc->callee] |= arc->callee != (caller->part ? caller->host : arc->caller);
        for (size_t event = 0; event < events; event++) {
            graph->uncalled[arc->caller * events + event] += graph_inclusive(graph, i)[event];
            graph->uncalled[arc->callee * events + event] -= graph_inclusive(graph, i)[event];
        }
    }
    for (size_t i = 0; i < graph->contexts.count; i++) {
        Context *context = &graph->contexts.items[i];
        context->is_root =
            !is_called[i] || (context->chain_length == 0 && !context->part && graph->uncalled[i * events] > 0);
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

/* callgrind takes a jump to the function's start, or to its cold half, for a call, which lasts until the function
 * returns. What runs meanwhile is the function's own code, and no callee of the part that jumped. */
static bool stays_in_function(const ContextGraph *graph, const Arc *arc)
{
    return arc->is_loop || is_cold_half(graph->contexts.items[arc->callee].name);
}

static void add_parts(ContextGraph *graph)
{
    size_t events = graph->header.events.count, file_arcs = graph->arcs.count;
    graph->first_part = (uint32_t)graph->contexts.count;
    EACH_ROW (const PartRow, row, graph->parts) {
        Context part = *AT(graph->contexts, row->key.host);
        part.part = row->key.label;
        part.host = (uint32_t)row->key.host;
        part.is_named = false;
        PUSH(&graph->arena, graph->arcs, (Arc){.caller = part.host, .callee = (uint32_t)graph->contexts.count});
        PUSH(&graph->arena, graph->contexts, part);
        for (size_t event = 0; event < events; event++) {
            PUSH(&graph->arena, graph->self, row->self[event]);
            PUSH(&graph->arena, graph->inclusive, row->self[event]);
        }
    }
    for (size_t i = 0; i < file_arcs; i++) {
        Arc *arc = &graph->arcs.items[i];
        if (!arc->part || stays_in_function(graph, arc))
            continue;
        uint32_t part = table_find(&graph->parts, &(PartKey){arc->caller, arc->part});
        arc->caller = graph->first_part + part;
        counts_add(graph->inclusive.items + (file_arcs + part) * events, graph_inclusive(graph, i), events);
    }
}

bool context_graph_read(ContextGraph *graph, Splitter *splitter, const char *path, Error *error)
{
    *graph = (ContextGraph){.splitter = splitter};
    if (!read_callgrind(path,
                        &(Sink){graph, begin, add_context, place_context, add_cost, add_arc, NULL,
                                splitter->parts.sets.count > 0, true, NULL},
                        error))
        return false;
    splitter->max_chained_contexts = MAX(splitter->max_chained_contexts, graph->chained_contexts);
    find_loops(graph);
    add_parts(graph);
    group_arcs(&graph->arena, graph, false, &graph->first_out, &graph->out);
    find_roots(graph);
    return true;
}
