#include "render/tables/changes.h"

enum { LINES_SHOWN = 3 };

static Grid table_for(Arena *arena, const char *event, const char *subject)
{
    Grid grid = {.arena = arena};
    const char *const titles[] = {format(arena, "old %s", event), "new", "change", "%", "calls"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        grid_column(&grid, titles[i], COLUMN_NUMBER);
    grid_column(&grid, subject, COLUMN_NAME);
    return grid;
}

static const char *calls_text(Arena *arena, Change calls)
{
    const char *old = calls.old == UNKNOWN_CALLS ? "?" : with_commas(arena, calls.old),
               *new = calls.new == UNKNOWN_CALLS ? "?" : with_commas(arena, calls.new);
    if (calls.old != calls.new)
        return format(arena, "%s → %s", old, new);
    return calls.new > 0 ? new : "";
}

static void add_row(Grid *grid, Change cost, ChangeStatus status, Change calls, const char *name)
{
    grid_count(grid, cost.old);
    grid_count(grid, cost.new);
    grid_delta(grid, change_delta(cost));
    bool has_both_sides = status != CHANGE_NEW && status != CHANGE_VANISHED;
    grid_text(grid, has_both_sides ? change_percent(grid->arena, cost) : change_status_names[status]);
    grid_text(grid, calls_text(grid->arena, calls));
    grid_text(grid, name);
}

static void print_rows(Arena *arena, const Page *page, const Grid *grid, size_t count, size_t top)
{
    if (grid->cells.count)
        page_grid(page, grid);
    if (count > top)
        page_note(page, format(arena, "and %s more", with_commas(arena, (int64_t)(count - top))));
}

static void print_notes(const Page *page, const RegionChange *region)
{
    EACH (note, region->notes)
        page_note(page, *note);
}

static void print_own_lines(Arena *arena, const RegionChange *region, const Page *page, size_t top)
{
    Grid grid = {.arena = arena};
    bool leads_anywhere = false;
    for (size_t i = 0; i < MIN(region->own_lines.count, top); i++)
        leads_anywhere |= *region->own_lines.items[i].led_to != '\0';
    grid_column(&grid, format(arena, "old %s", region->event), COLUMN_NUMBER);
    grid_columns(&grid, "new,change,%", COLUMN_NUMBER);
    grid_column(&grid, "your line", COLUMN_TEXT);
    grid_columns(&grid, leads_anywhere ? "function,led to" : "function", COLUMN_NAME);
    for (size_t i = 0; i < MIN(region->own_lines.count, top); i++) {
        const OwnLineChange *line = &region->own_lines.items[i];
        grid_count(&grid, line->cost.old);
        grid_count(&grid, line->cost.new);
        grid_delta(&grid, change_delta(line->cost));
        grid_text(&grid, change_percent(arena, line->cost));
        grid_text(&grid, own_place(arena, line->file, line->line));
        grid_text(&grid, line->function);
        if (leads_anywhere)
            grid_text(&grid, line->led_to);
    }
    page_gap(page);
    page_heading(page, format(arena, "%s: your own lines, with the library code under them", region->name));
    print_rows(arena, page, &grid, region->own_lines.count, top);
}

static void print_functions(Arena *arena, const RegionChange *region, RowOptions rows, const Page *page, size_t top)
{
    static const char *const subjects[] = {"function", "file", "object", "source function", "function"};
    Grid grid = table_for(arena, region->event, subjects[rows.grouping]);
    for (size_t i = 0; i < MIN(region->functions.count, top); i++) {
        const FunctionChange *function = &region->functions.items[i];
        add_row(&grid, function->self, function->status, function->calls, function->name);
        for (size_t j = 0; j < MIN(function->lines.count, LINES_SHOWN); j++) {
            const LineChange *line = &function->lines.items[j];
            add_row(&grid, line->self, CHANGE_CHANGED, (Change){0},
                    format(arena, "  at %s:%lld", line->file, (long long)line->line));
        }
    }
    page_gap(page);
    page_heading(page, format(arena, "%s: %s cost by %s", region->name, rows.is_inclusive ? "inclusive" : "self",
                              subjects[rows.grouping]));
    print_notes(page, region);
    print_rows(arena, page, &grid, region->functions.count, top);
}

static void print_results(Arena *arena, const Comparison *comparison, const Page *page)
{
    size_t held = 0;
    EACH (result, comparison->results) {
        held += result->kind == RESULT_HELD;
        if (result->kind == RESULT_UNCHECKED)
            page_note(page, format(arena, "warning: region '%s': the limit on %s was not checked: %s", result->region,
                                   result->limit->subject.text, result->text));
        if (result->kind != RESULT_EXCEEDED)
            continue;
        page_heading(page, format(arena, "limit exceeded: region '%s': %s", result->region, result->text));
        EACH (culprit, result->culprits)
            page_note(page, format(arena, "  %s", *culprit));
    }
    EACH (gap, comparison->gaps)
        page_heading(page, format(arena, "limits cannot be checked: %s", *gap));
    if (held)
        page_note(page, format(arena, "%s held", counted(arena, (int64_t)held, "limit")));
}

void changes_print(const Page *page, const Comparison *comparison, size_t top)
{
    SCRATCH(arena);
    print_results(&arena, comparison, page);
    EACH (note, comparison->notes)
        page_note(page, format(&arena, "note: %s", *note));
    if (comparison->regions.count == 0)
        return;
    Grid grid = table_for(&arena, comparison->regions.items[0].event, "region");
    bool any_changed = false, any_compared = false;
    EACH (region, comparison->regions) {
        add_row(&grid, region->total, region->status, region->calls, region->name);
        any_changed |= region->status != CHANGE_SAME;
        any_compared |= !region->is_empty;
    }
    page_grid(page, &grid);
    bool is_by_own = comparison->rows.grouping == BY_OWN;
    EACH (region, comparison->regions) {
        bool is_only_by_own = is_by_own && region->compares_own_lines;
        if (is_only_by_own ? region->own_lines.count || region->notes.count
                           : region->own_lines.count && !comparison->has_grouping)
            print_own_lines(&arena, region, page, top);
        if (is_only_by_own)
            print_notes(page, region);
        else if (region->functions.count || region->notes.count)
            print_functions(&arena, region, comparison->rows, page, top);
    }
    EACH (region, comparison->regions)
        if (region->is_empty)
            page_note(page, format(&arena, "region '%s' measured nothing on either side, so it was not compared",
                                   region->name));
    if (any_compared && !any_changed)
        page_note(page, "no change");
}
