#include "render/tables/grid.h"

void grid_column(Grid *grid, const char *title, ColumnKind kind)
{
    PUSH(grid->arena, grid->columns, (Column){title, kind});
}

void grid_columns(Grid *grid, const char *titles, ColumnKind kind)
{
    Strings list = split(grid->arena, titles, ',');
    EACH (title, list)
        grid_column(grid, *title, kind);
}

void grid_text(Grid *grid, const char *text)
{
    PUSH(grid->arena, grid->cells, (Cell){.shown = text ? text : ""});
}

void grid_count(Grid *grid, int64_t count)
{
    PUSH(grid->arena, grid->cells,
         (Cell){with_commas(grid->arena, count), format(grid->arena, "%lld", (long long)count), NULL});
}

void grid_calls(Grid *grid, int64_t calls)
{
    if (calls == UNKNOWN_CALLS)
        grid_text(grid, "");
    else
        grid_count(grid, calls);
}

void grid_delta(Grid *grid, int64_t delta)
{
    grid_count(grid, delta);
    Cell *cell = &grid->cells.items[grid->cells.count - 1];
    cell->shown = delta > 0 ? format(grid->arena, "+%s", cell->shown) : cell->shown;
    cell->color = delta == 0 ? NULL : delta > 0 ? RED : GREEN;
}

void grid_percent(Grid *grid, double percent)
{
    PUSH(grid->arena, grid->cells,
         (Cell){format(grid->arena, "%.1f%%", percent), format(grid->arena, "%.4f", percent), NULL});
}

void grid_metric(Grid *grid, const Metric *metric, const Count *counts, size_t events)
{
    if (metric->is_rate)
        grid_percent(grid, metric_value(metric, counts, events));
    else
        grid_count(grid, metric_count(metric, counts, events));
}
