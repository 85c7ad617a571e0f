#include "render/tables/report_page.h"

#include <math.h>

#include "base/files.h"
#include "render/tables/growth_table.h"
#include "render/tables/own_table.h"
#include "render/tables/relations.h"

typedef VECTOR(const Metric *) Extras;

/* Beside the main event: what is derived, or else the other events; as many as there is room for. */
static Extras extra_metrics(Arena *arena, const Page *page, const Report *report, const View *view)
{
    size_t events = view->costs.events.count, width = page->width;
    if (width && !costs_count_calls(&view->costs))
        width += 24; /* it has no columns for calls */
    size_t room = width == 0 ? 4 : width < 100 ? 0 : (width - 88) / 12;
    Extras extras = {0};
    if (report->sort_metric != view->metric)
        PUSH(arena, extras, report->sort_metric);
    for (size_t i = view->metrics.count > events ? events : 0; i < view->metrics.count && extras.count < room; i++)
        if (&view->metrics.items[i] != view->metric && &view->metrics.items[i] != report->sort_metric)
            PUSH(arena, extras, &view->metrics.items[i]);
    return extras;
}

static const char *place_of(const Item *item)
{
    return path_base(equal(item->file, "???") ? item->object : item->file);
}

static void add_calls(Grid *grid, const View *view, const Item *item)
{
    /* A function that was already running when the region began has no calls in it. */
    grid_calls(grid, item->is_real && item->calls ? item->calls : UNKNOWN_CALLS);
    if (item->calls > 0 && !item->has_copies)
        grid_amount(grid, llround((double)view_count(view, item->inclusive) / (double)item->calls), view->metric->unit);
    else
        grid_text(grid, "");
}

static void add_row(Grid *grid, const View *view, const Item *item, Extras extras, bool counts_calls)
{
    double total = (double)view_count(view, view->costs.totals);
    Count self = view_count(view, item->self), inclusive = view_count(view, item->inclusive);
    grid_amount(grid, self, view->metric->unit);
    grid_percent(grid, percent_of((double)self, total));
    if (costs_have_call_graph(&view->costs)) {
        grid_bounded_amount(grid, inclusive, view->metric->unit, item->is_upper_bound);
        grid_percent(grid, percent_of((double)inclusive, total));
    }
    if (counts_calls)
        add_calls(grid, view, item);
    EACH (metric, extras)
        grid_metric(grid, *metric, item->self, view->costs.events.count);
    grid_text(grid, marked_item_name(grid->arena, item));
}

static void add_table(Grid *grid, const Page *page, const Report *report, const View *view, Ranking ranking)
{
    static const char *const subjects[] = {"function", "file", "object", "function"};
    bool shows_place =
        (report->grouping == BY_FUNCTION || report->grouping == BY_SOURCE) && (page->width == 0 || page->width >= 110);
    Extras extras = extra_metrics(grid->arena, page, report, view);
    grid_column(grid, format(grid->arena, "self %s", view->metric->name), COLUMN_NUMBER);
    grid_columns(grid, costs_have_call_graph(&view->costs) ? "%,inclusive,%" : "%", COLUMN_NUMBER);
    bool counts_calls = costs_count_calls(&view->costs);
    if (counts_calls)
        grid_columns(grid, "calls,per call", COLUMN_NUMBER);
    EACH (metric, extras)
        grid_column(grid, (*metric)->name, COLUMN_NUMBER);
    grid_column(grid, subjects[report->grouping], COLUMN_NAME);
    if (shows_place)
        grid_column(grid, "in", COLUMN_NAME);
    EACH (item, ranking) {
        add_row(grid, view, *item, extras, counts_calls);
        if (shows_place)
            grid_text(grid, place_of(*item));
    }
}

static void print_other_totals(Arena *arena, const Page *page, const View *view)
{
    const Count *counts = view->costs.totals;
    size_t events = view->costs.events.count;
    Strings totals = {0};
    EACH (metric, view->metrics) {
        const char *value = metric->is_rate ? format(arena, "%.2f%%", metric_value(metric, counts, events))
                                            : amount_text(arena, metric_count(metric, counts, events), metric->unit);
        if (metric != view->metric)
            PUSH(arena, totals, format(arena, "%s %s", metric->name, value));
    }
    if (totals.count)
        page_note(page, join(arena, totals, ", "));
}

void report_page_print(const Page *page, Report *report, const View *view)
{
    if (!report_applies(report, view))
        return;
    SCRATCH(arena);
    Grid grid = {.arena = &arena};
    size_t left_out = 0;
    if (report->grouping == BY_OWN)
        grid = own_table(&arena, report, view, &left_out);
    else if (report_is_flat(report))
        add_table(&grid, page, report, view,
                  report_ranking(&arena, report, view, report_rows(report, view), &left_out));
    else
        grid = relations_grid(&arena, report, view, page->format->is_monospaced);

    page_heading(page, view_title(&arena, view));
    print_other_totals(&arena, page, view);
    Strings caveats = region_caveats(&arena, view->region);
    if (report->shows_tree && view->costs.stack_depth == 0)
        PUSH(&arena, caveats, inferred_stacks_note);
    if (describe_copies(&arena, view->region))
        PUSH(&arena, caveats, describe_copies(&arena, view->region));
    if (own_table_caveat(view))
        PUSH(&arena, caveats, own_table_caveat(view));
    EACH (caveat, caveats)
        page_note(page, *caveat);
    if (grid.cells.count)
        page_grid(page, &grid);
    if (left_out)
        page_note(page,
                  format(&arena, "and %s more; `--top 0` shows them all", with_commas(&arena, (int64_t)left_out)));
    page_blank_line(page);
}

bool report_page_growth(const Page *page, Report *report, const StoredRun *run, const char *event, Error *error)
{
    return !report_is_flat(report) || growth_print(page, run, event, false, error);
}
