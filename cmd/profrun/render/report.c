#include "render/report.h"

#include <math.h>

#include "base/files.h"
#include "store/record.h"

enum { REPORT_FORMAT = 1 };

static double sort_value(const Report *report, const View *view, const Item *item)
{
    size_t events = view->costs.events.count;
    if (report->sort == SORT_CALLS)
        return (double)item->calls;
    double value = metric_value(report->sort_metric, report->sort == SORT_SELF ? item->self : item->inclusive, events);
    if (report->sort == SORT_PER_CALL)
        return item->calls ? value / (double)item->calls : 0;
    return report->sort == SORT_NAME ? 0 : value;
}

static Ranking ranked(Arena *arena, const Report *report, const View *view, size_t *left_out)
{
    const Summary *summary = &view->summary;
    double *values = NEW(arena, double, summary->items.count);
    for (size_t i = 0; i < summary->items.count; i++)
        values[i] = sort_value(report, view, &summary->items.items[i]);
    Ranking ranking = summary_ranked(arena, summary, values);
    double total = (double)view_count(view, view->costs.totals);
    size_t kept = 0;
    EACH (item, ranking) {
        Count cost = view_count(view, report->sort == SORT_SELF ? (*item)->self : (*item)->inclusive);
        if (fabs(percent_of((double)cost, total)) >= report->threshold && (!report->top || (int64_t)kept < report->top))
            ranking.items[kept++] = *item;
    }
    *left_out = ranking.count - kept;
    ranking.count = kept;
    return ranking;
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
    return json_pack("{s:o, s:o?, s:o?, s:I, s:o, s:o, s:o*, s:o*}", "name", json_text(item->name), "file",
                     item->file ? json_text(item->file) : NULL, "object", item->object ? json_text(item->object) : NULL,
                     "calls", (json_int_t)item->calls, "self", counts_json(events, item->self), "inclusive",
                     counts_json(events, item->inclusive), "derived", derived_json(view, item->self),
                     "inclusive_is_upper_bound", item->is_upper_bound ? json_true() : NULL);
}

static void add_json(const Report *report, const View *view, Ranking ranking, json_t *region)
{
    static const char *const keys[] = {"functions", "source_files", "objects"};
    json_t *items = json_array(), *derived = derived_json(view, view->costs.totals);
    EACH (item, ranking)
        json_array_append_new(items, item_json(view, *item));
    if (derived)
        json_object_set_new(region, "derived", derived);
    json_object_set_new(region, keys[report->grouping], items);
}

static void add_metric(Grid *grid, const View *view, const Metric *metric, const Count *counts)
{
    if (!metric)
        grid_text(grid, "");
    else if (metric->is_rate)
        grid_percent(grid, metric_value(metric, counts, view->costs.events.count));
    else
        grid_count(grid, metric_count(metric, counts, view->costs.events.count));
}

/* The first region sets the columns. */
static void add_csv(Report *report, const View *view, Ranking ranking)
{
    Grid *grid = &report->rows;
    Arena *arena = grid->arena;
    if (grid->columns.count == 0) {
        Strings titles = split(arena, "region name file object calls", ' ');
        EACH (metric, view->metrics) {
            PUSH(arena, report->columns, metric->name);
            PUSH(arena, titles, format(arena, "self %s", metric->name));
            PUSH(arena, titles, format(arena, "inclusive %s", metric->name));
        }
        EACH (title, titles)
            grid_column(grid, *title, COLUMN_TEXT);
    }
    EACH (row, ranking) {
        grid_text(grid, intern(view->region->name));
        grid_text(grid, (*row)->name);
        grid_text(grid, (*row)->file);
        grid_text(grid, (*row)->object);
        grid_count(grid, (*row)->calls);
        EACH (name, report->columns) {
            Error ignored;
            SCRATCH(scratch);
            const Metric *metric = metric_find(&scratch, view->metrics, *name, &ignored);
            add_metric(grid, view, metric, (*row)->self);
            add_metric(grid, view, metric, (*row)->inclusive);
        }
    }
}

typedef VECTOR(const Metric *) Extras;

/* Beside the main event: what is derived, or else the other events; as many as there is room for. */
static Extras extra_metrics(Arena *arena, const Report *report, const View *view)
{
    size_t events = view->costs.events.count, width = report->page.width;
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

static void add_row(Grid *grid, const View *view, const Item *item, Extras extras)
{
    double total = (double)view_count(view, view->costs.totals);
    Count self = view_count(view, item->self), inclusive = view_count(view, item->inclusive);
    grid_count(grid, self);
    grid_percent(grid, percent_of((double)self, total));
    grid_count(grid, inclusive);
    Cell *cell = &grid->cells.items[grid->cells.count - 1];
    cell->shown = item->is_upper_bound ? format(grid->arena, "≤%s", cell->shown) : cell->shown;
    grid_percent(grid, percent_of((double)inclusive, total));
    grid_count(grid, item->calls);
    if (item->calls)
        grid_count(grid, llround((double)inclusive / (double)item->calls));
    else
        grid_text(grid, "");
    EACH (metric, extras)
        add_metric(grid, view, *metric, item->self);
    grid_text(grid, item->name);
}

static void add_table(Grid *grid, const Report *report, const View *view, Ranking ranking)
{
    static const char *const subjects[] = {"function", "file", "object"};
    const char *const titles[] = {
        format(grid->arena, "self %s", view->metric->name), "%", "inclusive", "%", "calls", "per call"};
    bool shows_place = report->grouping == BY_FUNCTION && (report->page.width == 0 || report->page.width >= 110);
    Extras extras = extra_metrics(grid->arena, report, view);
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        grid_column(grid, titles[i], COLUMN_NUMBER);
    EACH (metric, extras)
        grid_column(grid, (*metric)->name, COLUMN_NUMBER);
    grid_column(grid, subjects[report->grouping], COLUMN_NAME);
    if (shows_place)
        grid_column(grid, "in", COLUMN_NAME);
    EACH (item, ranking) {
        add_row(grid, view, *item, extras);
        if (shows_place)
            grid_text(grid, place_of(*item));
    }
}

static void print_for_people(Arena *arena, const Report *report, const View *view, const Grid *grid, size_t left_out)
{
    const Page *page = &report->page;
    Strings caveats = region_caveats(arena, view->region->record), totals = {0};
    page_heading(page, view_title(arena, view));
    EACH (metric, view->metrics) {
        double value = metric_value(metric, view->costs.totals, view->costs.events.count);
        if (metric != view->metric)
            PUSH(arena, totals,
                 format(arena, "%s %s", metric->name,
                        metric->is_rate
                            ? format(arena, "%.2f%%", value)
                            : with_commas(arena, metric_count(metric, view->costs.totals, view->costs.events.count))));
    }
    if (totals.count)
        page_note(page, join(arena, totals, ", "));
    if (report->shows_tree && view->costs.stack_depth == 0)
        PUSH(arena, caveats, inferred_stacks_note);
    EACH (caveat, caveats)
        page_note(page, *caveat);
    if (grid->cells.count)
        grid_print(grid, page);
    if (left_out)
        page_note(page, format(arena, "and %s more; `--top 0` shows them all", with_commas(arena, (int64_t)left_out)));
    if (page->format == FORMAT_TEXT)
        fputc('\n', page->out);
}

bool report_add(Arena *arena, Report *report, const View *view)
{
    bool is_csv = report->page.format == FORMAT_CSV;
    Grid own = {.arena = arena}, *grid = is_csv ? &report->rows : &own;
    json_t *region = NULL;
    if (report->page.format == FORMAT_JSON) {
        grid = NULL;
        const char *name = view->region->name;
        for (int n = 2; json_object_get(report->regions, name); n++) /* the same region, from another run */
            name = format(arena, "%s (%d)", view->region->name, n);
        region = json_child(report->regions, name);
        json_object_update(region, (json_t *)view->region->record);
    }
    size_t left_out = 0;
    bool is_plain = !report->shows_tree && !report->callers_of && !report->callees_of, found = true;
    Ranking ranking = is_plain || region ? ranked(arena, report, view, &left_out) : (Ranking){0};
    if (region)
        add_json(report, view, ranking, region);
    if (report->shows_tree)
        report_tree(arena, report, view, grid, region);
    else if (!is_plain)
        found = report_relations(arena, report, view, grid, region);
    else if (is_csv)
        add_csv(report, view, ranking);
    else if (grid)
        add_table(grid, report, view, ranking);
    if (is_for_people(&report->page) && found)
        print_for_people(arena, report, view, &own, left_out);
    return found;
}

void report_finish(Report *report, const json_t *warnings)
{
    if (report->page.format == FORMAT_CSV)
        grid_print(&report->rows, &report->page);
    if (report->page.format == FORMAT_JSON)
        json_print(
            json_pack("{s:i, s:O, s:O}", "format", REPORT_FORMAT, "regions", report->regions, "warnings", warnings),
            report->page.out);
}
