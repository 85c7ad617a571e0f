#include "analysis/summary.h"

#include "analysis/cycles.h"

typedef struct {
    Name name, file, object;
} ItemKey;

static ItemKey key_of(const FunctionKey *function, Grouping grouping)
{
    if (grouping == BY_FUNCTION)
        return (ItemKey){function->name, function->file, function->object};
    return grouping == BY_FILE ? (ItemKey){function->file, function->file, NULL}
                               : (ItemKey){function->object, NULL, function->object};
}

static void add_items(Arena *arena, Summary *summary, Grouping grouping)
{
    SCRATCH(scratch);
    const Costs *costs = summary->costs;
    size_t events = costs->events.count;
    Table index = TABLE(ItemKey, ItemKey);
    summary->item_of = NEW(arena, uint32_t, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const Function *function = costs_function(costs, i);
        ItemKey key = key_of(&function->key, grouping);
        uint32_t row = summary->item_of[i] = table_add(&scratch, &index, &key);
        if (row == summary->items.count) {
            Count *counts = NEW(arena, Count, 2 * events);
            PUSH(arena, summary->items,
                 (Item){key.name, key.file, key.object, .self = counts, .inclusive = counts + events});
        }
        Item *item = AT(summary->items, row);
        counts_add(item->self, function->self, events);
        item->has_copies |= is_inlined_copy(&function->key);
        item->is_real |= !is_inlined_copy(&function->key);
    }
}

/* A real function, together with the copies that are inlined into it. */
typedef struct {
    const SourceFrame *outermost;
    Name object;
    uint64_t item; /* only for code that has no source frames */
} Host;

static Host host_of(const Summary *summary, uint32_t function)
{
    const FunctionKey *key = &costs_function(summary->costs, function)->key;
    return (Host){source_frame_outermost(key->frame), key->object, key->frame ? 0 : summary->item_of[function]};
}

/* Code is inside the region if its real function is called there or has a cost, even if only in an inlined copy. */
static void find_outside(Summary *summary)
{
    SCRATCH(scratch);
    const Costs *costs = summary->costs;
    Table hosts = TABLE(Host, Host);
    uint32_t *hosts_of = NEW(&scratch, uint32_t, costs->functions.count);
    bool *is_inside = NEW(&scratch, bool, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        Host host = host_of(summary, i);
        hosts_of[i] = table_add(&scratch, &hosts, &host);
        is_inside[hosts_of[i]] |= counts_any(costs_function(costs, i)->self, costs->events.count);
    }
    EACH_ROW (const Call, call, costs->calls)
        is_inside[hosts_of[call->key.callee]] |= !is_inlined_copy(&costs_function(costs, call->key.callee)->key);
    EACH (item, summary->items)
        item->is_outside = true;
    for (uint32_t i = 0; i < costs->functions.count; i++)
        AT(summary->items, summary->item_of[i])->is_outside &= !is_inside[hosts_of[i]];
}

static int compare_edges(const void *a_pointer, const void *b_pointer)
{
    const Edge *a = a_pointer, *b = b_pointer;
    if (a->caller != b->caller)
        return ORDER(a->caller, b->caller);
    return a->callee != b->callee ? ORDER(a->callee, b->callee) : ORDER(a->is_inlined, b->is_inlined);
}

bool summary_call_is_nested(const Summary *summary, const Call *call)
{
    return summary->item_of[call->key.site.function] == summary->item_of[call->key.callee] ||
           (summary->trusts_marks && costs_function(summary->costs, call->key.callee)->key.recursion);
}

bool summary_calls_may_nest(const Summary *summary, uint32_t caller, uint32_t callee)
{
    const Item *item = AT(summary->items, callee);
    return caller != callee && item->is_upper_bound && item->cycle == AT(summary->items, caller)->cycle;
}

static void add_edges(Arena *arena, Summary *summary, Grouping grouping)
{
    SCRATCH(scratch);
    const Costs *costs = summary->costs;
    Table index = TABLE(uint64_t, uint64_t);
    EACH_ROW (const Call, call, costs->calls) {
        uint32_t caller = summary->item_of[call->key.site.function], callee = summary->item_of[call->key.callee];
        /* The compiler has split the function, or inlined it into itself. */
        if (caller == callee && call->count == 0)
            continue;
        bool is_inlined = is_inlined_copy(&costs_function(costs, call->key.callee)->key);
        uint32_t row = table_add(&scratch, &index, &(uint64_t){((uint64_t)caller << 32 | callee) << 1 | is_inlined});
        if (row == summary->edges.count)
            PUSH(arena, summary->edges,
                 (Edge){caller, callee, .inclusive = NEW(arena, Count, costs->events.count), .is_inlined = is_inlined});
        Edge *edge = AT(summary->edges, row);
        edge->count = count_sum(edge->count, call->count);
        if (summary_call_is_nested(summary, call))
            edge->is_recursive = true;
        else
            counts_add(edge->inclusive, call->inclusive, costs->events.count);
        Item *item = &summary->items.items[callee];
        if (grouping == BY_FUNCTION || caller != callee)
            item->calls = count_sum(item->calls, call->count);
    }
    SORT(summary->edges, compare_edges);
    for (uint32_t i = (uint32_t)summary->edges.count; i-- > 0;) {
        Item *caller = &summary->items.items[summary->edges.items[i].caller];
        caller->first_edge = i;
        caller->edge_count++;
    }
}

/* Activations that callgrind did not mark as recursive never nest, so their costs can be added. */
static void sum_outermost(Summary *summary)
{
    bool trusts_marks = summary->trusts_marks;
    const Costs *costs = summary->costs;
    size_t events = costs->events.count;
    for (uint32_t i = 0; i < costs->functions.count; i++)
        if (!trusts_marks || !costs_function(costs, i)->key.recursion)
            counts_add(summary->items.items[summary->item_of[i]].inclusive, costs_function(costs, i)->self, events);
    EACH_ROW (const Call, call, costs->calls) {
        uint32_t caller = summary->item_of[call->key.site.function];
        bool to_itself = caller == summary->item_of[call->key.callee];
        if (trusts_marks && costs_function(costs, call->key.site.function)->key.recursion)
            continue;
        if (!to_itself || (trusts_marks && costs_function(costs, call->key.callee)->key.recursion))
            counts_add(summary->items.items[caller].inclusive, call->inclusive, events);
    }
}

static uint32_t nth_callee(const void *self, uint32_t caller, uint32_t nth)
{
    const Summary *summary = self;
    const Item *item = &summary->items.items[caller];
    return nth < item->edge_count ? summary->edges.items[item->first_edge + nth].callee : NO_ROW;
}

/* Finds the items whose recursive calls the file may not mark. It never marks an inlined copy that runs inside a real
 * call of the same function. */
static bool *find_unmarked(Arena *arena, const Summary *summary)
{
    bool *is_unmarked = NEW(arena, bool, summary->items.count);
    for (uint32_t i = 0; i < summary->costs->functions.count; i++) {
        const FunctionKey *key = &costs_function(summary->costs, i)->key;
        is_unmarked[summary->item_of[i]] |= !summary->trusts_marks || (is_inlined_copy(key) && !key->recursion);
    }
    return is_unmarked;
}

/* An item costs no more than its cycle does, and no less than the calls to it from outside that cycle. */
static void bound_by_cycles(Summary *summary)
{
    SCRATCH(scratch);
    size_t events = summary->costs->events.count, count = summary->items.count;
    const uint32_t *cycle_of = find_cycles(&scratch, (CallGraph){summary, count, nth_callee});
    Count *cycles = NEW(&scratch, Count, count * events), *entered = NEW(&scratch, Count, count * events);
    const bool *is_unmarked = find_unmarked(&scratch, summary);
    uint32_t *sizes = NEW(&scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        counts_add(cycles + cycle_of[i] * events, summary->items.items[i].self, events);
        sizes[cycle_of[i]]++;
    }
    EACH_ROW (const Call, call, summary->costs->calls) {
        uint32_t caller = summary->item_of[call->key.site.function], callee = summary->item_of[call->key.callee];
        if (cycle_of[caller] != cycle_of[callee]) {
            counts_add(cycles + cycle_of[caller] * events, call->inclusive, events);
            counts_add(entered + callee * events, call->inclusive, events);
        }
    }
    for (size_t i = 0; i < count; i++) {
        Item *item = &summary->items.items[i];
        bool in_cycle = sizes[cycle_of[i]] > 1;
        item->cycle = cycle_of[i];
        item->is_upper_bound = in_cycle && is_unmarked[i];
        for (size_t event = 0; event < events; event++) {
            Count whole = cycles[cycle_of[i] * events + event],
                  min = MAX(item->self[event], entered[i * events + event]);
            Count inclusive = in_cycle ? MIN(MAX(item->inclusive[event], min), whole) : whole;
            item->inclusive[event] = MIN(inclusive, MAX(summary->costs->totals[event], item->self[event]));
        }
    }
}

/* Where recursion is not marked, an edge's calls may nest, and their sum may exceed what either end costs. */
static void bound_edges(Summary *summary)
{
    EACH (edge, summary->edges) {
        edge->is_upper_bound = summary_calls_may_nest(summary, edge->caller, edge->callee);
        edge->is_recursive |= edge->is_upper_bound;
        for (size_t event = 0; edge->is_upper_bound && event < summary->costs->events.count; event++) {
            Count max = MIN(AT(summary->items, edge->caller)->inclusive[event],
                            AT(summary->items, edge->callee)->inclusive[event]);
            edge->inclusive[event] = MIN(edge->inclusive[event], max);
        }
    }
}

static void mark_unknown_calls(Summary *summary)
{
    EACH (item, summary->items)
        item->calls = costs_known_calls(summary->costs, item->calls);
    EACH (edge, summary->edges)
        edge->count = costs_known_calls(summary->costs, edge->count);
}

Summary summarise(Arena *arena, const Costs *costs, Grouping grouping)
{
    Summary summary = {.costs = costs, .trusts_marks = costs->marks_recursion && grouping == BY_FUNCTION};
    add_items(arena, &summary, grouping);
    if (summary.items.count == 0)
        return summary;
    find_outside(&summary);
    add_edges(arena, &summary, grouping);
    sum_outermost(&summary);
    bound_by_cycles(&summary);
    bound_edges(&summary);
    mark_unknown_calls(&summary);
    return summary;
}

void summary_put_hosts_outside(Summary *summary)
{
    SCRATCH(scratch);
    bool *is_called = NEW(&scratch, bool, summary->items.count);
    EACH (edge, summary->edges)
        is_called[edge->callee] = true;
    EACH (item, summary->items)
        item->is_outside |=
            !is_called[item - summary->items.items] && !counts_any(item->self, summary->costs->events.count);
}

typedef struct {
    const Item *first;
    const double *values;
} SortValues;

static int compare_items(const void *a_pointer, const void *b_pointer, void *order_pointer)
{
    const Item *a = *(const Item *const *)a_pointer, *b = *(const Item *const *)b_pointer;
    const SortValues *order = order_pointer;
    int by_value = ORDER(order->values[b - order->first], order->values[a - order->first]);
    int by_name = by_value ? by_value : strcmp(a->name, b->name);
    return by_name ? by_name : ORDER(a, b);
}

Ranking summary_ranked(Arena *arena, const Summary *summary, const double *values)
{
    Ranking ranking = {0};
    EACH (item, summary->items)
        if (!item->is_outside)
            PUSH(arena, ranking, item);
    if (ranking.count)
        qsort_r(ranking.items, ranking.count, sizeof(const Item *), compare_items,
                &(SortValues){summary->items.items, values});
    return ranking;
}

Ranking summary_by_self(Arena *arena, const Summary *summary, size_t event)
{
    double *values = NEW(arena, double, summary->items.count);
    for (size_t i = 0; i < summary->items.count; i++)
        values[i] = (double)summary->items.items[i].self[event];
    return summary_ranked(arena, summary, values);
}
