#include "render/changes.h"

enum { LINES_SHOWN = 3, FORMAT_OF_JSON = 1 };

static const char *status_of(const void *old, const void *new, bool differs)
{
    if (!old || !new)
        return old ? "vanished" : "new";
    return differs ? "changed" : "same";
}

static const char *region_status(const RegionChange *region)
{
    return status_of(region->old, region->new, region->total.old != region->total.new || region->functions.count);
}

static json_t *change_json(Change change)
{
    return json_pack("{s:I, s:I, s:I}", "old", (json_int_t)change.old, "new", (json_int_t)change.new, "delta",
                     (json_int_t)change_delta(change));
}

static Change calls_of(const RegionChange *region)
{
    return (Change){region->old ? MAX(region->old->calls, 0) : 0, region->new ? MAX(region->new->calls, 0) : 0};
}

static json_t *function_json(const RegionChange *region, const FunctionChange *function)
{
    json_t *lines = json_array();
    EACH (line, function->lines)
        json_array_append_new(lines, json_pack("{s:o, s:I, s:o}", "file", json_text(line->file), "line",
                                               (json_int_t)line->line, "self", change_json(line->self)));
    return json_pack("{s:o, s:o, s:s, s:o, s:o*, s:o}", "name", json_text(function->name), "file",
                     json_text(function->file), "status", status_of(function->old, function->new, true), "self",
                     change_json(function->self), "calls", region->compares_calls ? change_json(function->calls) : NULL,
                     "lines", lines);
}

static void print_json(const Comparison *comparison, const Page *page, size_t top)
{
    static const char *const results[] = {"held", "exceeded", "unchecked"};
    json_t *regions = json_object(), *limits = json_array();
    EACH (region, comparison->regions) {
        json_t *functions = json_array();
        for (size_t i = 0; i < MIN(region->functions.count, top); i++)
            json_array_append_new(functions, function_json(region, &region->functions.items[i]));
        json_object_update_new(json_child(regions, region->name),
                               json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "status", region_status(region), "event",
                                         json_text(region->event), "total", change_json(region->total), "calls",
                                         change_json(calls_of(region)), "notes", json_texts(region->notes), "functions",
                                         functions));
    }
    EACH (verdict, comparison->verdicts)
        json_array_append_new(limits, json_pack("{s:o, s:o, s:o, s:s, s:o}", "region", json_text(verdict->region),
                                                "limit", json_text(verdict->limit->subject.text), "bound",
                                                json_text(verdict->limit->bound), "result", results[verdict->kind],
                                                "detail", json_text(verdict->text)));
    json_print(json_pack("{s:i, s:o, s:o, s:o, s:o}", "format", FORMAT_OF_JSON, "regions", regions, "limits", limits,
                         "notes", json_texts(comparison->notes), "gaps", json_texts(comparison->gaps)),
               page->out);
}

static void add_change(Grid *grid, Change change)
{
    grid_count(grid, change.old);
    grid_count(grid, change.new);
    grid_delta(grid, change_delta(change));
}

static void add_csv_row(Grid *grid, const char *const *texts, Change cost, const Change *calls)
{
    for (size_t i = 0; i < 5; i++)
        grid_text(grid, texts[i]);
    add_change(grid, cost);
    if (calls)
        add_change(grid, *calls);
    for (size_t i = 0; !calls && i < 3; i++)
        grid_text(grid, "");
}

static void print_csv(const Comparison *comparison, const Page *page, size_t top)
{
    SCRATCH(arena);
    Grid grid = {.arena = &arena};
    Strings titles =
        split(&arena, "region,function,line,status,event,old,new,delta,old calls,new calls,delta calls", ',');
    EACH (title, titles)
        grid_column(&grid, *title, COLUMN_TEXT);
    EACH (region, comparison->regions) {
        Change calls = calls_of(region);
        add_csv_row(&grid, (const char *[]){region->name, "", "", region_status(region), region->event}, region->total,
                    &calls);
        for (size_t i = 0; i < MIN(region->functions.count, top); i++) {
            const FunctionChange *function = &region->functions.items[i];
            add_csv_row(&grid,
                        (const char *[]){region->name, function->name, "",
                                         status_of(function->old, function->new, true), region->event},
                        function->self, region->compares_calls ? &function->calls : NULL);
            EACH (line, function->lines)
                add_csv_row(&grid,
                            (const char *[]){region->name, function->name,
                                             format(&arena, "%s:%lld", line->file, (long long)line->line), "changed",
                                             region->event},
                            line->self, NULL);
        }
    }
    grid_print(&grid, page);
}

static Grid table_for(Arena *arena, const char *event, const char *subject)
{
    Grid grid = {.arena = arena};
    const char *const titles[] = {format(arena, "old %s", event), "new", "change", "%", "calls"};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        grid_column(&grid, titles[i], COLUMN_NUMBER);
    grid_column(&grid, subject, COLUMN_NAME);
    return grid;
}

static void add_row(Grid *grid, Change cost, const char *status, Change calls, const char *name)
{
    Arena *arena = grid->arena;
    add_change(grid, cost);
    grid_text(grid, equal(status, "new") || equal(status, "vanished") ? status : change_percent(arena, cost));
    const char *now = calls.new || calls.old ? with_commas(arena, calls.new) : "";
    grid_text(grid, calls.old == calls.new ? now : format(arena, "%s → %s", with_commas(arena, calls.old), now));
    grid_text(grid, name);
}

static void print_functions(Arena *arena, const RegionChange *region, const Page *page, size_t top)
{
    Grid grid = table_for(arena, region->event, "function");
    for (size_t i = 0; i < MIN(region->functions.count, top); i++) {
        const FunctionChange *function = &region->functions.items[i];
        add_row(&grid, function->self, status_of(function->old, function->new, true), function->calls, function->name);
        for (size_t j = 0; j < MIN(function->lines.count, LINES_SHOWN); j++) {
            const LineChange *line = &function->lines.items[j];
            add_row(&grid, line->self, "", (Change){0},
                    format(arena, "  at %s:%lld", line->file, (long long)line->line));
        }
    }
    if (page->format == FORMAT_TEXT)
        fputc('\n', page->out);
    page_heading(page, format(arena, "%s: self cost by function", region->name));
    EACH (note, region->notes)
        page_note(page, *note);
    if (grid.cells.count)
        grid_print(&grid, page);
    if (region->functions.count > top)
        page_note(page, format(arena, "and %s more", with_commas(arena, (int64_t)(region->functions.count - top))));
}

static void print_verdicts(Arena *arena, const Comparison *comparison, const Page *page)
{
    size_t held = 0;
    EACH (verdict, comparison->verdicts) {
        held += verdict->kind == VERDICT_HELD;
        if (verdict->kind == VERDICT_UNCHECKED)
            page_note(page, format(arena, "warning: region '%s': the limit on %s was not checked: %s", verdict->region,
                                   verdict->limit->subject.text, verdict->text));
        if (verdict->kind != VERDICT_EXCEEDED)
            continue;
        page_heading(page, format(arena, "limit exceeded: region '%s': %s", verdict->region, verdict->text));
        EACH (culprit, verdict->culprits)
            page_note(page, format(arena, "  %s", *culprit));
    }
    EACH (gap, comparison->gaps)
        page_heading(page, format(arena, "limits cannot be checked: %s", *gap));
    if (held)
        page_note(page, format(arena, "%s held", counted(arena, (int64_t)held, "limit")));
}

static void print_for_people(const Comparison *comparison, const Page *page, size_t top)
{
    SCRATCH(arena);
    print_verdicts(&arena, comparison, page);
    EACH (note, comparison->notes)
        page_note(page, format(&arena, "note: %s", *note));
    if (comparison->regions.count == 0)
        return;
    Grid grid = table_for(&arena, comparison->regions.items[0].event, "region");
    bool any_changed = false;
    EACH (region, comparison->regions) {
        add_row(&grid, region->total, region_status(region), calls_of(region), region->name);
        any_changed |= !equal(region_status(region), "same");
    }
    grid_print(&grid, page);
    EACH (region, comparison->regions)
        if (region->functions.count || region->notes.count)
            print_functions(&arena, region, page, top);
    if (!any_changed)
        page_note(page, "no change");
}

void changes_print(const Comparison *comparison, const Page *page, int64_t top)
{
    size_t most = top ? (size_t)top : SIZE_MAX;
    if (page->format == FORMAT_JSON)
        print_json(comparison, page, most);
    else if (page->format == FORMAT_CSV)
        print_csv(comparison, page, most);
    else
        print_for_people(comparison, page, most);
}
