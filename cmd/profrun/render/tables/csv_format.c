#include "render/tables/csv_format.h"

#include "render/escape.h"
#include "render/tables/history_table.h"
#include "render/tables/overview.h"
#include "render/tables/relations.h"

static void print_grid(const Page *page, const Grid *grid)
{
    size_t count = grid->columns.count;
    for (size_t i = 0; count && i < count + grid->cells.count; i++) {
        SCRATCH(arena);
        Cell cell = i < count ? (Cell){.shown = grid->columns.items[i].title} : grid->cells.items[i - count];
        fputs(cell.exact ? cell.exact : escape_csv(&arena, cell.shown), page->out);
        fputc((i + 1) % count ? ',' : '\n', page->out);
    }
}

static void add_item_columns(Report *report, const View *view)
{
    Grid *grid = &report->rows;
    grid_columns(grid, "region,name,file,object,calls", COLUMN_TEXT);
    EACH (metric, view->metrics) {
        PUSH(grid->arena, report->row_metrics, metric->name);
        grid_column(grid, format(grid->arena, "self %s", metric->name), COLUMN_NUMBER);
        grid_column(grid, format(grid->arena, "inclusive %s", metric->name), COLUMN_NUMBER);
    }
}

/* The first region sets the columns, so a later one may lack a metric. `counts` is NULL if they are not known. */
static void add_metric(Grid *grid, const View *view, const char *name, const Count *counts)
{
    SCRATCH(scratch);
    Error ignored;
    const Metric *metric = metric_find(&scratch, view->metrics, name, &ignored);
    if (metric && counts)
        grid_metric(grid, metric, counts, view->costs.events.count);
    else
        grid_text(grid, "");
}

static void add_item(Report *report, const View *view, const Item *item)
{
    Grid *grid = &report->rows;
    grid_text(grid, intern(view->region->name));
    grid_text(grid, item->name);
    grid_text(grid, item->file);
    grid_text(grid, item->object);
    grid_calls(grid, item->is_real ? item->calls : UNKNOWN_CALLS);
    EACH (name, report->row_metrics) {
        add_metric(grid, view, *name, item->self);
        add_metric(grid, view, *name, costs_have_call_graph(&view->costs) ? item->inclusive : NULL);
    }
}

static void add_own_lines(Report *report, const View *view)
{
    SCRATCH(scratch);
    Grid *grid = &report->rows;
    OwnRanking ranking = report_own_ranking(&scratch, report, view, NULL);
    if (grid->columns.count == 0) {
        grid_columns(grid, "region,file,line,function", COLUMN_TEXT);
        EACH (metric, view->metrics) {
            PUSH(grid->arena, report->row_metrics, metric->name);
            grid_column(grid, metric->name, COLUMN_NUMBER);
        }
    }
    EACH (line, ranking) {
        grid_text(grid, intern(view->region->name));
        grid_text(grid, (*line)->file);
        grid_count(grid, (int64_t)(*line)->line);
        grid_text(grid, (*line)->function);
        EACH (name, report->row_metrics)
            add_metric(grid, view, *name, (*line)->cost);
    }
}

static void add_items(Report *report, const View *view)
{
    SCRATCH(scratch);
    Ranking ranking = report_ranking(&scratch, report, view, report_rows(report, view), NULL);
    if (report->rows.columns.count == 0)
        add_item_columns(report, view);
    EACH (item, ranking)
        add_item(report, view, *item);
}

static void add_relations(Report *report, const View *view)
{
    Grid *rows = &report->rows, own = relations_grid(rows->arena, report, view, false);
    if (own.cells.count && rows->columns.count == 0) {
        grid_column(rows, "region", COLUMN_TEXT);
        EACH (column, own.columns)
            grid_column(rows, column->title, column->kind);
    }
    for (size_t i = 0; i < own.cells.count; i++) {
        if (i % own.columns.count == 0)
            grid_text(rows, intern(view->region->name));
        PUSH(rows->arena, rows->cells, own.cells.items[i]);
    }
}

static void add_region(const Page *page, Report *report, const View *view)
{
    (void)page;
    if (report->grouping == BY_OWN)
        add_own_lines(report, view);
    else if (report_is_flat(report))
        add_items(report, view);
    else
        add_relations(report, view);
}

static void print_report(const Page *page, Report *report, Strings warnings)
{
    (void)warnings;
    print_grid(page, &report->rows);
}

static const Change no_calls = {UNKNOWN_CALLS, UNKNOWN_CALLS};

static void add_change(Grid *grid, const RegionChange *region, const char *function, const char *line,
                       ChangeStatus status, Change cost, Change calls)
{
    const char *const texts[] = {region->name, function, line, change_status_names[status], region->event};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        grid_text(grid, texts[i]);
    grid_count(grid, cost.old);
    grid_count(grid, cost.new);
    grid_delta(grid, change_delta(cost), UNIT_NONE);
    grid_calls(grid, calls.old);
    grid_calls(grid, calls.new);
    if (calls.old == UNKNOWN_CALLS || calls.new == UNKNOWN_CALLS)
        grid_text(grid, "");
    else
        grid_delta(grid, change_delta(calls), UNIT_NONE);
}

static void add_function_change(Grid *grid, const RegionChange *region, const FunctionChange *function)
{
    add_change(grid, region, function->name, "", function->status, function->self,
               region->compares_calls ? function->calls : no_calls);
    EACH (line, function->lines)
        add_change(grid, region, function->name, format(grid->arena, "%s:%lld", line->file, (long long)line->line),
                   CHANGE_CHANGED, line->self, no_calls);
}

static void print_comparison(const Page *page, const Comparison *comparison, size_t top)
{
    SCRATCH(arena);
    Grid grid = {.arena = &arena};
    grid_columns(&grid, "region,function,line,status,event", COLUMN_TEXT);
    grid_columns(&grid, "old,new,delta,old calls,new calls,delta calls", COLUMN_NUMBER);
    EACH (region, comparison->regions) {
        add_change(&grid, region, "", "", region->status, region->total, region->calls);
        bool is_by_own = comparison->rows.grouping == BY_OWN;
        for (size_t i = 0; is_by_own && i < MIN(region->own_lines.count, top); i++) {
            const OwnLineChange *line = &region->own_lines.items[i];
            add_change(&grid, region, line->function, format(&arena, "%s:%lld", line->file, (long long)line->line),
                       CHANGE_CHANGED, line->cost, no_calls);
        }
        for (size_t i = 0; !is_by_own && i < MIN(region->functions.count, top); i++)
            add_function_change(&grid, region, &region->functions.items[i]);
    }
    print_grid(page, &grid);
}

const TableFormat csv_format = {
    .name = "csv",
    .grid = print_grid,
    .overview = overview_print_grid,
    .report_region = add_region,
    .report_end = print_report,
    .comparison = print_comparison,
    .history = history_print_rows,
};
