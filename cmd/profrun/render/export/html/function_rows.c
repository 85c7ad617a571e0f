#include "render/export/html/function_rows.h"

#include <math.h>

#include "render/export/html/counterparts.h"
#include "render/export/html/old_graph.h"

enum { IS_OUTSIDE = 1, IS_UPPER_BOUND = 2, HAS_COPIES = 4, IS_REAL = 8 };

typedef struct {
    Name name, file;
} OutlineKey;

/* The items that a diff takes for one function, such as its clones. */
typedef struct {
    OutlineKey key;
    VECTOR(uint32_t) items;
} Group;

static Table groups_of(Arena *arena, const Summary *rows)
{
    Table groups = TABLE(OutlineKey, Group);
    EACH (item, rows->items) {
        Group *group =
            table_put(arena, &groups, &(OutlineKey){outline_name(item->name, item->object), outline_file(item->file)});
        PUSH(arena, group->items, (uint32_t)(item - rows->items.items));
    }
    return groups;
}

static Group group_of(const Table *groups, const FunctionChange *function)
{
    const Group *group = table_get(groups, &(OutlineKey){function->name, function->file});
    return group ? *group : (Group){0};
}

/* A function's own cost counts for more than what it only passes on. */
static Selection choose_items(Arena *arena, const PageData *page, const View *view, const Summary *rows,
                              MetricChanges changes, const Table *groups)
{
    double *importance = NEW(arena, double, rows->items.count);
    EACH (item, rows->items)
        importance[item - rows->items.items] =
            fmax(cost_importance(view, item->self), cost_importance(view, item->inclusive) / 10);
    EACH (change, changes)
        EACH (function, change->functions) {
            Group group = group_of(groups, function);
            EACH (item, group.items)
                importance[*item] =
                    fmax(importance[*item], change_importance(function->self, change->functions.items[0].self));
        }
    return choose_most_important(arena, importance, rows->items.count, page_row_allowance(page));
}

static json_t *functions_of(PageData *page, const View *view, const Summary *rows, Selection selection)
{
    size_t events = view->costs.events.count;
    json_t *functions = json_array();
    EACH (row, selection.chosen) {
        const Item *item = AT(rows->items, *row);
        int flags = item->is_outside * IS_OUTSIDE | item->is_upper_bound * IS_UPPER_BOUND |
                    item->has_copies * HAS_COPIES | item->is_real * IS_REAL;
        json_array_append_new(functions, json_pack("[I, I, I, I, o, o, i]", page_name(page, item->name),
                                                   page_name(page, item->file), page_name(page, item->object),
                                                   (json_int_t)item->calls, page_counts(item->self, events),
                                                   page_counts(item->inclusive, events), flags));
    }
    return functions;
}

static json_t *calls_of(const Summary *rows, Selection selection)
{
    json_t *calls = json_array();
    EACH (edge, rows->edges) {
        json_int_t caller = selection.number_of[edge->caller], callee = selection.number_of[edge->callee];
        if (caller >= 0 && callee >= 0)
            json_array_append_new(calls, json_pack("[I, I, I, o, i, i]", caller, callee, page_call_count(edge),
                                                   page_counts(edge->inclusive, rows->costs->events.count),
                                                   (int)edge->is_upper_bound, (int)edge->is_recursive));
    }
    return calls;
}

static LineChange most_changed_line(const FunctionChange *function)
{
    EACH (line, function->lines)
        if (!line->is_gone)
            return *line;
    return (LineChange){.file = function->file};
}

static json_t *changes_of(PageData *page, const RegionChange *change, Selection selection, const Table *groups)
{
    if (!change->name)
        return json_null();
    json_t *rows = json_array();
    EACH (function, change->functions) {
        Group group = group_of(groups, function);
        json_t *kept = json_array();
        EACH (item, group.items)
            if (selection.number_of[*item] >= 0)
                json_array_append_new(kept, json_integer(selection.number_of[*item]));
        LineChange line = most_changed_line(function);
        /* The page assumes that a function with no row here is unchanged. */
        if (json_array_size(kept) || json_array_size(rows) < page_row_allowance(page))
            json_array_append_new(rows, json_pack("[I, I, I, s, I, I, I, I, O, I, I]", page_name(page, function->name),
                                                  page_name(page, function->file),
                                                  function->old_name ? page_name(page, function->old_name) : -1,
                                                  change_status_names[function->status], (json_int_t)function->self.old,
                                                  (json_int_t)function->self.new, (json_int_t)function->calls.old,
                                                  (json_int_t)function->calls.new, kept, page_name(page, line.file),
                                                  (json_int_t)line.line));
        json_decref(kept);
    }
    return json_pack("{s:o, s:I}", "rows", rows, "omitted",
                     (json_int_t)(change->functions.count - json_array_size(rows)));
}

json_t *page_functions(Arena *arena, PageData *page, const View *view, const Summary *rows, MetricChanges changes,
                       Selection *selection)
{
    Table groups = view->change ? groups_of(arena, rows) : TABLE(OutlineKey, Group);
    *selection = choose_items(arena, page, view, rows, changes, &groups);
    json_int_t omitted = 0;
    EACH (item, rows->items)
        omitted += !item->is_outside && selection->number_of[item - rows->items.items] < 0;
    json_t *by_metric = json_array();
    EACH (change, changes)
        json_array_append_new(by_metric, changes_of(page, change, *selection, &groups));
    return json_pack("{s:o, s:I, s:o, s:o, s:o*}", "functions", functions_of(page, view, rows, *selection), "omitted",
                     omitted, "calls", calls_of(rows, *selection), "changes", by_metric, "old",
                     page_old_graph(view, rows, changes, *selection));
}

json_t *page_counterparts(const View *view, const Summary *rows, Selection functions, Selection others)
{
    SCRATCH(arena);
    const uint32_t *counterparts = counterparts_of(&arena, view, rows);
    json_t *numbers = json_array();
    EACH (item, functions.chosen)
        json_array_append_new(numbers,
                              json_integer(counterparts[*item] == NO_ROW ? -1 : others.number_of[counterparts[*item]]));
    return numbers;
}
