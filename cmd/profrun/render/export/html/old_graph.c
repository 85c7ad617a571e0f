#include "render/export/html/old_graph.h"

typedef struct {
    Name name, file;
} Identity;

/* The items of each side that have one identity. */
typedef struct {
    Identity identity;
    uint32_t count[2], item[2];
} Candidates;

enum { OLD, NEW_SIDE };

typedef struct {
    Arena arena;
    const Summary *sides[2];
    uint32_t *partner[2]; /* for each item: the other side's, plus 1 */
    Table new_names;
} Pairer;

typedef struct {
    Name old, new;
} Rename;

/* Names are tried as they are, then without the marks of clones and with renames applied, and then without files. */
static Identity identity_of(const Pairer *pairer, int side, const Item *item, int attempt)
{
    Name name = attempt ? outline_name(item->name, item->object) : item->name;
    const Rename *rename = attempt && side == OLD ? table_get(&pairer->new_names, &name) : NULL;
    return (Identity){rename ? rename->new : name, attempt < 2 ? outline_file(item->file) : NULL};
}

static void pair_items(Pairer *pairer, int attempt)
{
    SCRATCH(arena);
    Table all = TABLE(Identity, Candidates);
    for (int side = OLD; side <= NEW_SIDE; side++)
        for (uint32_t i = 0; i < pairer->sides[side]->items.count; i++) {
            if (pairer->partner[side][i])
                continue;
            Identity identity = identity_of(pairer, side, AT(pairer->sides[side]->items, i), attempt);
            Candidates *candidates = table_put(&arena, &all, &identity);
            candidates->count[side]++;
            candidates->item[side] = i;
        }
    EACH_ROW (const Candidates, candidates, all)
        if (candidates->count[OLD] == 1 && candidates->count[NEW_SIDE] == 1) {
            pairer->partner[OLD][candidates->item[OLD]] = candidates->item[NEW_SIDE] + 1;
            pairer->partner[NEW_SIDE][candidates->item[NEW_SIDE]] = candidates->item[OLD] + 1;
        }
}

static json_t *old_cost(const View *view, const Metric *const *metrics, const Count *counts)
{
    SCRATCH(arena);
    size_t count = additive_metric_count(view);
    Count *costs = NEW(&arena, Count, count);
    for (size_t i = 0; i < count; i++)
        costs[i] = metrics[i] ? metric_count(metrics[i], counts, view->before->costs.events.count) : 0;
    return page_counts(costs, count);
}

/* An old function's number on the page, or its name if it is gone. NULL if the page leaves it out. */
static json_t *end_of_call(const Pairer *pairer, Selection functions, uint32_t old)
{
    uint32_t partner = pairer->partner[OLD][old];
    if (!partner)
        return json_text(AT(pairer->sides[OLD]->items, old)->name);
    return functions.number_of[partner - 1] >= 0 ? json_integer(functions.number_of[partner - 1]) : NULL;
}

static json_t *old_calls(const Pairer *pairer, const View *view, const Metric *const *metrics, Selection functions)
{
    json_t *calls = json_array();
    EACH (edge, pairer->sides[OLD]->edges) {
        json_t *caller = end_of_call(pairer, functions, edge->caller),
               *callee = end_of_call(pairer, functions, edge->callee);
        if (caller && callee && (json_is_integer(caller) || json_is_integer(callee)))
            json_array_append_new(calls, json_pack("[O, O, I, o]", caller, callee, page_call_count(edge),
                                                   old_cost(view, metrics, edge->inclusive)));
        json_decref(caller);
        json_decref(callee);
    }
    return calls;
}

json_t *page_old_graph(const View *view, const Summary *rows, MetricChanges changes, Selection functions)
{
    const View *before = view->before;
    if (!before)
        return NULL;
    Pairer pairer = {.sides = {rows == view->relations ? before->relations : &before->summary, rows},
                     .new_names = TABLE(Name, Rename)};
    EACH (change, changes)
        EACH (function, change->functions)
            if (function->old_name)
                ((Rename *)table_put(&pairer.arena, &pairer.new_names, &function->old_name))->new = function->name;
    for (int side = OLD; side <= NEW_SIDE; side++)
        pairer.partner[side] = NEW(&pairer.arena, uint32_t, pairer.sides[side]->items.count);
    for (int attempt = 0; attempt < 3; attempt++)
        pair_items(&pairer, attempt);
    const Metric **metrics = NEW(&pairer.arena, const Metric *, view->metrics.count);
    Error lacks_event;
    for (size_t i = 0; i < view->metrics.count; i++)
        metrics[i] = metric_find(&pairer.arena, before->metrics, AT(view->metrics, i)->name, &lacks_event);
    json_t *inclusive = json_array();
    EACH (item, functions.chosen) {
        uint32_t partner = pairer.partner[NEW_SIDE][*item];
        json_array_append_new(inclusive,
                              partner ? old_cost(view, metrics, AT(pairer.sides[OLD]->items, partner - 1)->inclusive)
                                      : json_null());
    }
    json_t *graph =
        json_pack("{s:o, s:o}", "inclusive", inclusive, "calls", old_calls(&pairer, view, metrics, functions));
    arena_release(&pairer.arena);
    return graph;
}
