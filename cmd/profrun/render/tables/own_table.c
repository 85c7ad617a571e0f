#include "render/tables/own_table.h"

enum { LED_TO_SHOWN = 2 };

const char *led_to_text(Arena *arena, const LedTo *led_to)
{
    Strings parts = {0};
    EACH (called, led_to->functions)
        if (parts.count < LED_TO_SHOWN)
            PUSH(arena, parts,
                 format(arena, "%s %s", brief_name(arena, called->function), counted(arena, called->calls, "call")));
    return join(arena, parts, ", ");
}

Grid own_table(Arena *arena, const Report *report, const View *view, size_t *left_out)
{
    Grid grid = {.arena = arena};
    OwnRanking ranking = report_own_ranking(arena, report, view, left_out);
    bool leads_anywhere = false;
    EACH (line, ranking)
        leads_anywhere |= (*line)->led_to.functions.count > 0;
    grid_column(&grid, view->metric->name, COLUMN_NUMBER);
    grid_column(&grid, "%", COLUMN_NUMBER);
    const char *companion = event_traits(view->metric->name).companion;
    int beside = companion ? events_find(&view->costs.events, companion) : -1;
    if (beside >= 0)
        grid_column(&grid, companion, COLUMN_NUMBER);
    grid_column(&grid, "your line", COLUMN_TEXT);
    grid_columns(&grid, leads_anywhere ? "function,led to" : "function", COLUMN_NAME);
    EACH (item, ranking) {
        const OwnLine *line = *item;
        Count cost = view_count(view, line->cost);
        grid_amount(&grid, cost, view->metric->unit);
        grid_percent(&grid, percent_of((double)cost, (double)view_count(view, view->costs.totals)));
        if (beside >= 0)
            grid_count(&grid, line->cost[beside]);
        grid_text(&grid, own_place(arena, line->file, (int64_t)line->line));
        grid_text(&grid, line->function);
        if (leads_anywhere)
            grid_text(&grid, led_to_text(arena, &line->led_to));
    }
    return grid;
}

const char *own_table_caveat(const View *view)
{
    if (!view->own.has_own_code && view->own.lines.count)
        return "no line of your own code ran here, so functions are listed; build with -g, or set `own-code`";
    return view->own.is_shared ? "library code that calls back into yours is shared among its callers by proportion"
                               : NULL;
}
