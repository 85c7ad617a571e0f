#include "render/tables/relations.h"

enum { MAX_INDENT = 24 };

static void add_calls(Grid *grid, const View *view, const Pattern *pattern, bool to_them)
{
    SCRATCH(scratch);
    Calls calls = pattern ? report_calls(&scratch, view, pattern, to_them) : (Calls){0};
    EACH (call, calls) {
        const Edge *edge = *call;
        Count cost = view_count(view, edge->inclusive);
        if (edge->is_recursive && !cost) {
            grid_text(grid, "");
            grid_text(grid, "");
        } else {
            grid_bounded_amount(grid, cost, view->metric->unit, edge->is_upper_bound);
            grid_percent(grid, percent_of((double)cost, (double)view_count(view, view->costs.totals)));
        }
        const Item *caller = AT(view->relations->items, edge->caller),
                   *callee = AT(view->relations->items, edge->callee);
        grid_calls(grid, edge->is_inlined ? UNKNOWN_CALLS : edge->count);
        grid_text(grid, marked_item_name(grid->arena, caller));
        grid_text(grid, format(grid->arena, "%s%s", marked_name(grid->arena, callee->name, edge->is_inlined),
                               edge->is_recursive ? " [recursive]" : ""));
    }
}

static const char *indented_name(Arena *arena, const Frame *frame)
{
    uint32_t depth = frame->depth - 1;
    const char *name = marked_name(arena, frame->name, frame->is_inlined);
    return depth < MAX_INDENT ? format(arena, "%*s%s", (int)depth, "", name)
                              : format(arena, "%*s[%u] %s", MAX_INDENT, "", depth, name);
}

static void add_tree(Grid *grid, const Report *report, const View *view, bool indents)
{
    SCRATCH(scratch);
    Stacks stacks = view_stacks(&scratch, view);
    Frames frames = report_tree(&scratch, report, &stacks);
    EACH (item, frames) {
        const Frame *frame = *item;
        grid_amount(grid, frame->total, view->metric->unit);
        grid_percent(grid, percent_of((double)frame->total, (double)stacks.frames.items[0].total));
        grid_amount(grid, frame->self, view->metric->unit);
        if (!indents)
            grid_count(grid, frame->depth - 1);
        grid_text(grid, indents ? indented_name(grid->arena, frame)
                                : marked_name(grid->arena, frame->name, frame->is_inlined));
    }
}

Grid relations_grid(Arena *arena, const Report *report, const View *view, bool indents)
{
    Grid grid = {.arena = arena};
    if (report->shows_tree) {
        grid_columns(&grid, indents ? "inclusive,%,self" : "inclusive,%,self,depth", COLUMN_NUMBER);
        grid_column(&grid, "function", COLUMN_NAME);
        add_tree(&grid, report, view, indents);
    } else {
        grid_columns(&grid, "inclusive,%,calls", COLUMN_NUMBER);
        grid_columns(&grid, "caller,callee", COLUMN_NAME);
        add_calls(&grid, view, report->callers_of, true);
        add_calls(&grid, view, report->callees_of, false);
    }
    return grid;
}
