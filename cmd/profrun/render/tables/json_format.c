#include "render/tables/json_format.h"

#include "render/tables/growth_table.h"
#include "render/tables/history_json.h"
#include "store/json_fields.h"
#include "store/record_json.h"
#include "store/result_json.h"

enum { REPORT_FORMAT = 1, DIFF_FORMAT = 1 };

/* By Grouping. */
static const char *const item_keys[] = {"functions", "source_files", "objects", "source_functions", "functions"};

static json_t *cell_json(const Column *column, const Cell *cell)
{
    if (cell->exact)
        return json_loads(cell->exact, JSON_DECODE_ANY, NULL);
    return column->kind == COLUMN_NUMBER && !*cell->shown ? json_null() : json_text(cell->shown);
}

static void print_grid(const Page *page, const Grid *grid)
{
    json_t *rows = json_array();
    for (size_t first = 0; first < grid->cells.count; first += grid->columns.count) {
        json_t *row = json_object();
        for (size_t i = 0; i < grid->columns.count; i++)
            json_put(row, grid->columns.items[i].title,
                     cell_json(&grid->columns.items[i], &grid->cells.items[first + i]));
        json_array_append_new(rows, row);
    }
    json_print(rows, page->out);
}

static bool print_overview(const Page *page, const StoredRun *run, Error *error)
{
    (void)error;
    json_print(record_to_json(&run->record), page->out);
    return true;
}

static json_t *derived_json(const View *view, const Count *counts)
{
    size_t events = view->costs.events.count;
    json_t *derived = view->metrics.count > events ? json_object() : NULL;
    for (const Metric *metric = view->metrics.items + events; metric < view->metrics.items + view->metrics.count;
         metric++)
        json_object_set_new(derived, metric->name,
                            metric->is_rate ? json_real(metric_value(metric, counts, events))
                                            : json_integer(metric_count(metric, counts, events)));
    return derived;
}

static json_t *item_json(const View *view, const Item *item)
{
    const Events *events = &view->costs.events;
    return json_pack("{s:o, s:o?, s:o?, s:o, s:o, s:o, s:o*, s:o*, s:o*, s:o*}", "name", json_text(item->name), "file",
                     item->file ? json_text(item->file) : NULL, "object", item->object ? json_text(item->object) : NULL,
                     "calls", calls_json(item->calls), "self", counts_json(events, item->self), "inclusive",
                     counts_json(events, item->inclusive), "derived", derived_json(view, item->self),
                     "inclusive_is_upper_bound", json_true_if(item->is_upper_bound), "inclusive_is_lower_bound",
                     json_true_if(!costs_have_call_graph(&view->costs)), "inlined", json_true_if(item->has_copies));
}

static json_t *items_json(const Report *report, const View *view, const Summary *summary)
{
    SCRATCH(arena);
    Ranking ranking = report_ranking(&arena, report, view, summary, NULL);
    json_t *items = json_array();
    EACH (item, ranking)
        json_array_append_new(items, item_json(view, *item));
    return items;
}

static json_t *own_lines_json(const Report *report, const View *view)
{
    SCRATCH(arena);
    OwnRanking ranking = report_own_ranking(&arena, report, view, NULL);
    json_t *lines = json_array();
    EACH (item, ranking) {
        const OwnLine *line = *item;
        json_t *led_to = json_object();
        EACH (called, line->led_to.functions)
            json_put(led_to, called->function, json_integer(called->calls));
        json_array_append_new(lines, json_pack("{s:o, s:I, s:o, s:o, s:o*, s:o}", "file", json_text(line->file), "line",
                                               (json_int_t)line->line, "function", json_text(line->function), "cost",
                                               counts_json(&view->costs.events, line->cost), "derived",
                                               derived_json(view, line->cost), "led_to", led_to));
    }
    return lines;
}

/* NULL with no pattern. */
static json_t *relations_json(const View *view, const Pattern *pattern, bool to_them)
{
    if (!pattern)
        return NULL;
    SCRATCH(arena);
    const Item *items = view->relations->items.items;
    Calls calls = report_calls(&arena, view, pattern, to_them);
    json_t *list = json_array();
    EACH (call, calls) {
        const Edge *edge = *call;
        json_array_append_new(
            list, json_pack("{s:o, s:o, s:o, s:o, s:o*, s:o*, s:o*}", "caller", json_text(items[edge->caller].name),
                            "callee", json_text(items[edge->callee].name), "calls", calls_json(edge->count),
                            "inclusive", counts_json(&view->costs.events, edge->inclusive), "inlined",
                            json_true_if(edge->is_inlined), "recursive", json_true_if(edge->is_recursive),
                            "inclusive_is_upper_bound", json_true_if(edge->is_upper_bound)));
    }
    return list;
}

static json_t *tree_json(const Report *report, const View *view)
{
    SCRATCH(arena);
    Stacks stacks = view_stacks(&arena, view);
    Frames frames = report_tree(&arena, report, &stacks);
    json_t *list = json_array();
    EACH (item, frames) {
        const Frame *frame = *item;
        json_array_append_new(list, json_pack("{s:o, s:i, s:I, s:I, s:o*}", "name", json_text(frame->name), "depth",
                                              (int)frame->depth - 1, "self", (json_int_t)frame->self, "inclusive",
                                              (json_int_t)frame->total, "inlined", json_true_if(frame->is_inlined)));
    }
    return json_pack("{s:b, s:o, s:o}", "inferred", stacks.is_inferred, "event", json_text(view->metric->name),
                     "frames", list);
}

static void add_region(const Page *page, Report *report, const View *view)
{
    (void)page;
    json_t *region = result_to_json(view->region, FORM_WHOLE);
    json_put(region, "derived", derived_json(view, view->costs.totals));
    json_put(region, item_keys[report->grouping], items_json(report, view, report_rows(report, view)));
    json_put(region, "functions", report->grouping == BY_SOURCE ? items_json(report, view, &view->summary) : NULL);
    json_put(region, "own_lines", report->grouping == BY_OWN ? own_lines_json(report, view) : NULL);
    json_put(region, "callers", relations_json(view, report->callers_of, true));
    json_put(region, "callees", relations_json(view, report->callees_of, false));
    json_put(region, "tree", report->shows_tree ? tree_json(report, view) : NULL);

    SCRATCH(arena);
    const char *name = view->region->name;
    for (int n = 2; json_object_get(report->regions, name); n++) /* the same region, from another run */
        name = format(&arena, "%s (%d)", view->region->name, n);
    json_put(report->regions, name, region);
}

static bool add_growth(const Page *page, Report *report, const StoredRun *run, const char *event, Error *error)
{
    (void)page;
    return growth_add_json(run, event, report->growth, error);
}

static void print_report(const Page *page, Report *report, Strings warnings)
{
    json_print(json_pack("{s:i, s:O, s:O*, s:o}", "format", REPORT_FORMAT, "regions", report->regions, "growth",
                         json_object_size(report->growth) ? report->growth : NULL, "warnings", json_texts(warnings)),
               page->out);
}

static json_t *change_json(Change change)
{
    return json_pack("{s:I, s:I, s:I}", "old", (json_int_t)change.old, "new", (json_int_t)change.new, "delta",
                     (json_int_t)change_delta(change));
}

static json_t *calls_change_json(Change calls)
{
    if (calls.old != UNKNOWN_CALLS && calls.new != UNKNOWN_CALLS)
        return change_json(calls);
    return json_pack("{s:o, s:o, s:n}", "old", calls_json(calls.old), "new", calls_json(calls.new), "delta");
}

static json_t *function_json(const RegionChange *region, const FunctionChange *function, const char *cost_key)
{
    json_t *lines = json_array();
    EACH (line, function->lines)
        json_array_append_new(lines, json_pack("{s:o, s:I, s:o}", "file", json_text(line->file), "line",
                                               (json_int_t)line->line, "self", change_json(line->self)));
    return json_pack("{s:o, s:o*, s:o, s:s, s:o, s:o*, s:o}", "name", json_text(function->name), "renamed_from",
                     json_text_if_any(function->old_name), "file", json_text(function->file), "status",
                     change_status_names[function->status], cost_key, change_json(function->self), "calls",
                     region->compares_calls ? change_json(function->calls) : NULL, "lines", lines);
}

static json_t *own_changes_json(const RegionChange *region, size_t top)
{
    json_t *lines = region->compares_own_lines ? json_array() : NULL;
    for (size_t i = 0; i < MIN(region->own_lines.count, top); i++) {
        const OwnLineChange *line = &region->own_lines.items[i];
        json_array_append_new(lines, json_pack("{s:o, s:I, s:o, s:o, s:o, s:o*}", "file", json_text(line->file), "line",
                                               (json_int_t)line->line, "function", json_text(line->function), "cost",
                                               change_json(line->cost), "led_to", json_text(line->led_to), "edited",
                                               json_true_if(line->is_edited)));
    }
    return lines;
}

static json_t *culprits_json(Culprits culprits)
{
    json_t *list = culprits.count ? json_array() : NULL;
    EACH (culprit, culprits)
        json_array_append_new(list, json_pack("{s:o, s:o*, s:o*, s:o*}", "function", json_text(culprit->function),
                                              "file", json_text_if_any(culprit->file), "line",
                                              culprit->file ? json_integer(culprit->line) : NULL, "edited",
                                              json_true_if(culprit->is_edited)));
    return list;
}

static void print_comparison(const Page *page, const Comparison *comparison, size_t top)
{
    static const char *const result_names[] = {"held", "exceeded", "unchecked"};
    json_t *regions = json_object(), *limits = json_array();
    EACH (region, comparison->regions) {
        json_t *functions = json_array();
        for (size_t i = 0; i < MIN(region->functions.count, top); i++)
            json_array_append_new(functions, function_json(region, &region->functions.items[i],
                                                           comparison->rows.is_inclusive ? "inclusive" : "self"));
        json_object_update_new(json_child(regions, region->name),
                               json_pack("{s:o*, s:o*, s:o*, s:s, s:o, s:o, s:I, s:o, s:o, s:o, s:o*}", "within_noise",
                                         json_true_if(region->is_within_noise), "renamed_from",
                                         json_text_if_any(region->old_name), "empty", json_true_if(region->is_empty),
                                         "status", change_status_names[region->status], "event",
                                         json_text(region->event), "total", change_json(region->total), "set_aside",
                                         (json_int_t)region->set_aside, "calls", calls_change_json(region->calls),
                                         "notes", json_texts(region->notes), item_keys[comparison->rows.grouping],
                                         functions, "own_lines", own_changes_json(region, top)));
    }
    EACH (result, comparison->results)
        json_array_append_new(
            limits, json_pack("{s:o, s:o, s:o, s:s, s:o, s:o*, s:o*, s:o*}", "region", json_text(result->region),
                              "limit", json_text(result->limit->subject.text), "bound", json_text(result->limit->bound),
                              "result", result_names[result->kind], "detail", json_text(result->text), "within_noise",
                              json_true_if(result->is_within_noise), "culprits", culprits_json(result->culprits),
                              "explanation", json_text_if_any(result->explanation)));
    json_print(json_pack("{s:i, s:b, s:o, s:o, s:o, s:o, s:o}", "format", DIFF_FORMAT, "passed",
                         !comparison_fails(comparison) && !comparison->failure, "regions", regions, "limits", limits,
                         "notes", json_texts(comparison->notes), "gaps", json_texts(comparison->gaps), "unmeasured",
                         json_texts(comparison->unmeasured)),
               page->out);
}

const TableFormat json_format = {
    .name = "json",
    .has_notes = true,
    .reports_warnings = true,
    .grid = print_grid,
    .overview = print_overview,
    .report_region = add_region,
    .report_growth = add_growth,
    .report_end = print_report,
    .comparison = print_comparison,
    .history = history_print_json,
};
