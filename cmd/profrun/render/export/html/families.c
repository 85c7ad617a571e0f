#include "render/export/html/families.h"

#include "render/tables/growth_table.h"

enum { LINES_PLOTTED = 4 };

static json_t *line_json(const Growth *growth, const GrowingLine *line)
{
    SCRATCH(arena);
    json_t *points = json_array();
    for (size_t i = 0; i < growth->ladder.count; i++)
        json_array_append_new(points, json_pack("[f, f]", growth->ladder.sizes[i], line->counts[i]));
    return json_pack("{s:o, s:o, s:I, s:o, s:o}", "text", json_text(growing_line_text(&arena, growth, line)), "file",
                     json_text(line->place.file), "line", (json_int_t)line->place.line, "function",
                     json_text(line->place.function), "points", points);
}

/* The page has read each file already, so this does not fail. */
static json_t *event_json(const StoredRun *run, const Family *family, const char *event)
{
    SCRATCH(arena);
    Growth growth;
    Error ignored;
    if (!family_growth(&arena, run, family, event, &growth, &ignored))
        return NULL;
    json_t *lines = json_array();
    for (size_t i = 0; i < MIN(growth.lines.count, LINES_PLOTTED); i++)
        json_array_append_new(lines, line_json(&growth, &growth.lines.items[i]));
    return json_pack("{s:o, s:o}", "text", json_text(growth_text(&arena, event, &growth)), "lines", lines);
}

json_t *page_families(const StoredRun *run)
{
    SCRATCH(arena);
    Families families = families_shown(&arena, &run->record);
    json_t *list = json_array();
    EACH (family, families) {
        json_t *members = json_array(), *events = json_object();
        Strings names = events_fitted(&arena, family, NULL);
        EACH (member, family->members)
            json_array_append_new(members, json_pack("{s:I, s:o}", "size", (json_int_t)member->size, "region",
                                                     json_text(member->result->name)));
        EACH (event, names)
            json_put(events, *event, event_json(run, family, *event));
        json_array_append_new(
            list, json_pack("{s:o, s:o, s:o}", "name", json_text(family->name), "members", members, "events", events));
    }
    return list;
}
