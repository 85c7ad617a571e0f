#include "render/tables/growth_table.h"

#include <math.h>

#include "store/json_fields.h"

enum { LINES_SHOWN = 3, FAMILIES_IN_FULL = 4 };

Families families_shown(Arena *arena, const Record *record)
{
    Families families = families_of(arena, record);
    KEEP_THOSE(families, family, largest_member(family)->size || !why_sizes_fall_short(arena, family));
    return families;
}

Strings events_fitted(Arena *arena, const Family *family, const char *event)
{
    Strings shown = {0};
    const Events *events = &largest_member(family)->events;
    PUSH(arena, shown, event ? event : events->names[0]);
    for (size_t i = 1; !event && i < events->count; i++)
        if (event_traits(events->names[i]).is_sparse || equal(events->names[i], "Ir"))
            PUSH(arena, shown, events->names[i]);
    return shown;
}

static Count total_of(const Metric *metric, const Result *result)
{
    return metric_count(metric, result->totals, result->events.count);
}

/* The ratio to the size before is of the first event. */
static bool print_sizes(Arena *arena, const Page *page, const Family *family, Strings events, Error *error)
{
    Grid grid = {.arena = arena};
    Metrics metrics = {0}, known = metrics_for(arena, &largest_member(family)->events);
    grid_column(&grid, "size", COLUMN_NUMBER);
    EACH (event, events) {
        const Metric *metric = metric_find(arena, known, *event, error);
        if (!metric)
            return false;
        PUSH(arena, metrics, *metric);
        grid_column(&grid, metric->name, COLUMN_NUMBER);
        if (event == events.items)
            grid_column(&grid, "ratio", COLUMN_NUMBER);
    }
    EACH (member, family->members) {
        grid_count(&grid, member->size);
        EACH (metric, metrics) {
            grid_metric(&grid, metric, member->result->totals, member->result->events.count);
            Count before = member > family->members.items ? total_of(metric, member[-1].result) : 0;
            if (metric == metrics.items)
                grid_text(&grid, before > 0 && !metric->is_rate
                                     ? format(arena, "%.2f×", (double)total_of(metric, member->result) / (double)before)
                                     : "");
        }
    }
    page_grid(page, &grid);
    return true;
}

static bool print_family(const Page *page, const StoredRun *run, const Family *family, const char *asked, Error *error)
{
    SCRATCH(arena);
    Strings events = events_fitted(&arena, family, asked);
    page_heading(page, format(&arena, "%s, by size", family->name));
    if (!print_sizes(&arena, page, family, events, error))
        return false;
    EACH (event, events) {
        Growth growth;
        if (!family_growth(&arena, run, family, *event, &growth, error))
            return false;
        page_note(page, growth_text(&arena, *event, &growth));
        if (!growth.ladder.count)
            break;
        for (size_t i = 0; !growth.problem && i < MIN(growth.lines.count, event == events.items ? LINES_SHOWN : 1); i++)
            page_note(page, format(&arena, "  %s", growing_line_text(&arena, &growth, &growth.lines.items[i])));
    }
    return true;
}

static bool print_rows(Arena *arena, const Page *page, const StoredRun *run, Families families, Error *error)
{
    Grid grid = {.arena = arena};
    Caveats problems = {0};
    grid_column(&grid, "grows as", COLUMN_TEXT);
    grid_columns(&grid, "fastest line,region", COLUMN_NAME);
    EACH (family, families) {
        SCRATCH(scratch);
        Growth growth;
        if (!family_growth(&scratch, run, family, NULL, &growth, error))
            return false;
        grid_text(&grid, growth.problem ? "?" : fit_text(arena, growth.fit));
        if (growth.problem)
            caveats_add(arena, &problems,
                        caveat_of(arena, NOTE_OTHER, family->name, NULL, " has no known order: %s", growth.problem));
        grid_text(&grid, growth.lines.count && !growth.problem ? growing_place(arena, growth.lines.items) : "");
        grid_text(&grid, family->name);
    }
    page_grid(page, &grid);
    Strings told = caveats_told(arena, problems);
    EACH (text, told)
        page_note(page, *text);
    page_note(page, "`profrun report` has each one's table by size");
    return true;
}

bool growth_print(const Page *page, const StoredRun *run, const char *event, bool is_brief, Error *error)
{
    SCRATCH(arena);
    Families families = families_shown(&arena, &run->record);
    if (is_brief && families.count > FAMILIES_IN_FULL)
        return print_rows(&arena, page, run, families, error);
    EACH (family, families) {
        if (family > families.items)
            page_blank_line(page);
        if (!print_family(page, run, family, event, error))
            return false;
    }
    return true;
}

static json_t *exponent_json(Fit fit)
{
    return json_real(round(100 * fit.exponent) / 100);
}

static json_t *line_json(Arena *arena, const Growth *growth, const GrowingLine *line)
{
    json_t *costs = json_array();
    for (size_t i = 0; i < growth->ladder.count; i++)
        json_array_append_new(costs, json_pack("{s:I, s:I}", "size", (json_int_t)growth->ladder.sizes[i], "cost",
                                               (json_int_t)line->counts[i]));
    return json_pack("{s:o, s:I, s:o, s:o, s:s, s:f, s:o*, s:o}", "file", json_text(line->place.file), "line",
                     (json_int_t)line->place.line, "function", json_text(line->place.function), "exponent",
                     exponent_json(line->fit), "order", fit_text(arena, line->fit), "percent",
                     round(100 * line->percent) / 100, "through", json_text_if_any(line->through), "costs", costs);
}

bool growth_add_json(const StoredRun *run, const char *event, json_t *object, Error *error)
{
    SCRATCH(arena);
    Families families = families_of(&arena, &run->record);
    EACH (family, families) {
        SCRATCH(scratch);
        Growth growth;
        if (!family_growth(&scratch, run, family, event, &growth, error))
            return false;
        json_t *sizes = json_array(), *lines = json_array();
        EACH (member, family->members)
            json_array_append_new(sizes, json_pack("{s:I, s:o, s:o}", "size", (json_int_t)member->size, "region",
                                                   json_text(member->result->name), "totals",
                                                   counts_json(&member->result->events, member->result->totals)));
        EACH (line, growth.lines)
            json_array_append_new(lines, line_json(&scratch, &growth, line));
        json_put(object, family->name,
                 json_pack("{s:s?, s:o?, s:o, s:o*, s:o, s:o}", "order",
                           growth.problem ? NULL : fit_text(&scratch, growth.fit), "exponent",
                           growth.problem ? NULL : exponent_json(growth.fit), "event",
                           json_text(event ? event : largest_member(family)->events.names[0]), "problem",
                           json_text_if_any(growth.problem), "sizes", sizes, "own_lines", lines));
    }
    return true;
}
