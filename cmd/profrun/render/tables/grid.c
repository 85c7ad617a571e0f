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

void grid_amount(Grid *grid, int64_t amount, Unit unit)
{
    PUSH(grid->arena, grid->cells,
         (Cell){amount_text(grid->arena, amount, unit), format(grid->arena, "%lld", (long long)amount), NULL});
}

void grid_count(Grid *grid, int64_t count)
{
    grid_amount(grid, count, UNIT_NONE);
}

void grid_calls(Grid *grid, int64_t calls)
{
    if (calls == UNKNOWN_CALLS)
        grid_text(grid, "");
    else
        grid_count(grid, calls);
}

void grid_bounded_amount(Grid *grid, int64_t amount, Unit unit, bool is_upper_bound)
{
    grid_amount(grid, amount, unit);
    Cell *cell = AT(grid->cells, grid->cells.count - 1);
    cell->shown = is_upper_bound ? format(grid->arena, "≤%s", cell->shown) : cell->shown;
}

void grid_delta(Grid *grid, int64_t delta, Unit unit)
{
    grid_amount(grid, delta, unit);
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
        grid_amount(grid, metric_count(metric, counts, events), metric->unit);
}
