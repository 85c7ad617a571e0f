#include "render/export/html/regions.h"

#include "render/export/html/frames.h"
#include "render/export/html/function_rows.h"
#include "render/export/html/own_rows.h"
#include "render/export/html/sources.h"
#include "render/tables/headline.h"

typedef struct {
    PageData *page;
    Table event_sets; /* of their names */
    json_t *metrics;
    RegionSources sources;
} Gatherer;

static json_t *metrics_of(const Events *events, bool has_calls)
{
    SCRATCH(arena);
    Metrics metrics = metrics_for(&arena, events);
    json_t *list = json_array();
    EACH (metric, metrics)
        json_array_append_new(list, json_pack("{s:o, s:s, s:b, s:b, s:s, s:o, s:o*}", "name", json_text(metric->name),
                                              "measuredIn", unit_name(metric->unit), "hasCalls", has_calls, "isSparse",
                                              event_traits(metric->name).is_sparse, "description", metric->description,
                                              "weights", page_counts(metric->weights, events->count), "divisors",
                                              metric->is_rate ? page_counts(metric->divisors, events->count) : NULL));
    return list;
}

static json_t *heading_of(Gatherer *gatherer, const char *name, const Events *events, const Count *totals, Count calls,
                          bool has_calls)
{
    Arena *arena = &gatherer->page->arena;
    uint32_t set = table_add(arena, &gatherer->event_sets,
                             &(Name){intern(format(arena, "%s %d", events_text(arena, events), has_calls))});
    if (set == json_array_size(gatherer->metrics))
        json_array_append_new(gatherer->metrics, metrics_of(events, has_calls));
    return json_pack("{s:o, s:I, s:o, s:I}", "name", json_text(name), "metrics", (json_int_t)set, "totals",
                     page_counts(totals, events->count), "calls", (json_int_t)calls);
}

/* Null where the old side lacks the region or the metric, and for a rate. */
static json_t *old_total(Arena *arena, const Result *old, const Metric *metric)
{
    if (!old || metric->is_rate)
        return json_null();
    Error lacks_event;
    const Metric *same = metric_find(arena, metrics_for(arena, &old->events), metric->name, &lacks_event);
    return same ? json_integer(metric_count(same, old->totals, old->events.count)) : json_null();
}

/* `old` has a total for each metric. */
static json_t *change_of(const RegionChange *change)
{
    SCRATCH(arena);
    Metrics metrics = metrics_for(&arena, &(change->new ? change->new : change->old)->events);
    json_t *totals = json_array();
    EACH (metric, metrics)
        json_array_append_new(totals, old_total(&arena, change->old, metric));
    return json_pack("{s:o, s:b, s:[I, I], s:s, s:b, s:o*}", "old", totals, "isWithinNoise", change->is_within_noise,
                     "calls", (json_int_t)change->calls.old, (json_int_t)change->calls.new, "status",
                     change_status_names[change->status], "fails", change->fails, "oldName",
                     change->old_name ? json_text(change->old_name) : NULL);
}

static json_t *notes_of(const View *view)
{
    SCRATCH(arena);
    Strings notes = region_caveats(&arena, view->region);
    if (describe_copies(&arena, view->region))
        PUSH(&arena, notes, describe_copies(&arena, view->region));
    for (size_t i = 0; view->change && i < view->change->notes.count; i++)
        PUSH(&arena, notes, view->change->notes.items[i]);
    if (view->change && view->change->old && !view->change->is_empty && source_rows_caveat(view->change))
        strings_add_once(&arena, &notes, source_rows_caveat(view->change));
    return json_texts(notes);
}

static json_t *graph_of(PageData *page, const View *view, const Summary *rows, MetricChanges changes,
                        Selection *functions)
{
    json_t *graph = page_functions(&page->arena, page, view, rows, changes, functions);
    json_object_set_new(graph, "flame", page_frames(page, view, rows, *functions));
    return graph;
}

/* With --hide, a comparison has only the rows that were asked for. */
static bool can_show(const Export *export, const View *view, bool is_by_source)
{
    return !view->change || !view->change->new->outline.rows ||
           is_by_source == (export->comparison->rows.grouping == BY_SOURCE);
}

/* `relations` are the source's functions. Only where those are not the real ones is there a `real` too. */
static json_t *region_of(Gatherer *gatherer, const View *view)
{
    SCRATCH(arena);
    PageData *page = gatherer->page;
    const Result *record = view->region;
    bool has_only_copies = result_has_only_copies(record), differ = view->relations != &view->summary;
    json_t *region = heading_of(gatherer, record->name, &view->costs.events, view->costs.totals,
                                has_only_copies ? UNKNOWN_CALLS : record->tally.calls, costs_count_calls(&view->costs));
    json_put(region, "isUpperBound", json_boolean(record->tally.is_upper_bound));
    json_put(region, "hasCopies", json_boolean(record->tally.in_copies[0] > 0));
    json_put(region, "lacksLines", json_boolean(view->costs.skips_lines));
    json_put(region, "notes", notes_of(view));
    json_put(region, "change", view->change ? change_of(view->change) : NULL);
    MetricChanges changes = metric_changes(&arena, view, true);
    Selection functions = {0}, real_functions = {0};
    if (differ && can_show(page->export, view, false))
        json_put(region, "real",
                 graph_of(page, view, &view->summary, metric_changes(&arena, view, false), &real_functions));
    if (differ && !can_show(page->export, view, true))
        return region;
    json_put(region, "relations", graph_of(page, view, view->relations, changes, &functions));
    if (real_functions.number_of) {
        json_put(json_object_get(region, "real"), "counterparts",
                 page_counterparts(view, &view->summary, real_functions, functions));
        json_put(json_object_get(region, "relations"), "counterparts",
                 page_counterparts(view, view->relations, functions, real_functions));
    }
    json_put(region, "hasInlinedCode", json_boolean(differ));
    json_put(region, "own", page_own_lines(page, view, changes, functions));
    if (!view->costs.skips_lines)
        PUSH(&page->arena, gatherer->sources,
             (RegionSource){view, line_figures_of(&page->arena, view, changes), functions, real_functions, region});
    return region;
}

static json_t *region_of_change(Gatherer *gatherer, const RegionChange *change)
{
    if (!change->new) {
        static const Count nothing[MAX_EVENTS];
        json_t *region = heading_of(gatherer, change->name, &change->old->events, nothing, 0,
                                    !leading_traits(&change->old->events).is_sparse);
        json_put(region, "change", change_of(change));
        return region;
    }
    EACH (view, gatherer->page->export->views)
        if (view->change == change)
            return region_of(gatherer, view);
    return NULL;
}

void page_add_regions(PageData *page, json_t *data)
{
    const Export *export = page->export;
    Gatherer gatherer = {page, TABLE(Name, Name), .metrics = json_array()};
    json_t *regions = json_array();
    RankedRegions ranked = export->comparison ? rank_regions(&page->arena, export->comparison) : (RankedRegions){0};
    EACH (change, ranked)
        json_array_append_new(regions, region_of_change(&gatherer, *change));
    EACH (view, export->views)
        if (!view->change)
            json_array_append_new(regions, region_of(&gatherer, view));
    json_put(data, "files", page_sources(page, gatherer.sources));
    json_put(data, "metrics", gatherer.metrics);
    json_put(data, "regions", regions);
}
