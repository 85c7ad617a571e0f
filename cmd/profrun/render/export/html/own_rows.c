#include "render/export/html/own_rows.h"

#include <math.h>

#include "render/tables/own_table.h"

typedef struct {
    Name function, file;
    uint64_t line;
} LineKey;

typedef struct {
    LineKey key;
    OwnLineIndexes lines;
} Group;

typedef struct {
    LineKey key;
    uint64_t item;
} ItemOfLine;

OwnLineFinder own_line_finder(Arena *arena, const View *view)
{
    OwnLineFinder finder = {TABLE(LineKey, Group)};
    EACH (line, view->own.lines) {
        Group *group =
            table_put(arena, &finder.groups, &(LineKey){own_outline_name(line), outline_file(line->file), line->line});
        PUSH(arena, group->lines, (uint32_t)(line - view->own.lines.items));
    }
    return finder;
}

OwnLineIndexes own_lines_of_change(const OwnLineFinder *finder, const OwnLineChange *change)
{
    const Group *group = table_get(&finder->groups, &(LineKey){change->function, change->file, (uint64_t)change->line});
    return group && !change->is_gone ? group->lines : (OwnLineIndexes){0};
}

static void note_site(Arena *arena, Table *items, const Summary *rows, const Site *site)
{
    const FunctionKey *key = &costs_function(rows->costs, site->function)->key;
    LineKey line = {site->frame ? site->frame->name : key->name, site->file, site->line};
    ((ItemOfLine *)table_put(arena, items, &line))->item = rows->item_of[site->function];
}

/* A function as a whole is there too, as its line 0. */
static Table items_by_line(Arena *arena, const Summary *rows)
{
    Table items = TABLE(LineKey, ItemOfLine);
    for (uint32_t i = 0; i < rows->costs->functions.count; i++) {
        const FunctionKey *key = &costs_function(rows->costs, i)->key;
        note_site(arena, &items, rows, &(Site){key->file, .function = i, .frame = key->frame});
    }
    EACH_ROW (const Line, line, rows->costs->lines)
        note_site(arena, &items, rows, &line->site);
    EACH_ROW (const Call, call, rows->costs->calls)
        note_site(arena, &items, rows, &call->key.site);
    return items;
}

static json_t *lines_of(PageData *page, const View *view, Selection selection, Selection functions)
{
    SCRATCH(arena);
    Table items = items_by_line(&arena, view->relations);
    json_t *lines = json_array();
    EACH (row, selection.chosen) {
        const OwnLine *line = AT(view->own.lines, *row);
        const ItemOfLine *found = table_get(&items, &(LineKey){line->function, line->file, line->line});
        found = found ? found : table_get(&items, &(LineKey){line->function, line->function_file, 0});
        json_array_append_new(lines, json_pack("[I, I, I, o, o, I]", page_name(page, line->file),
                                               (json_int_t)line->line, page_name(page, line->function),
                                               page_counts(line->cost, view->costs.events.count),
                                               json_text(led_to_text(&arena, &line->led_to)),
                                               (json_int_t)(found ? functions.number_of[found->item] : -1)));
    }
    return lines;
}

static json_t *changes_of(PageData *page, const RegionChange *change, Selection selection, const OwnLineFinder *finder)
{
    if (!change->compares_own_lines)
        return json_null();
    json_t *rows = json_array();
    EACH (line, change->own_lines) {
        OwnLineIndexes indexes = own_lines_of_change(finder, line);
        json_t *kept = json_array();
        EACH (index, indexes)
            if (selection.number_of[*index] >= 0)
                json_array_append_new(kept, json_integer(selection.number_of[*index]));
        if (json_array_size(kept) || json_array_size(rows) < page_row_allowance(page))
            json_array_append_new(rows, json_pack("[I, I, I, I, I, o, i, O]", page_name(page, line->file),
                                                  (json_int_t)line->line, page_name(page, line->function),
                                                  (json_int_t)line->cost.old, (json_int_t)line->cost.new,
                                                  json_text(line->led_to), (int)line->is_gone, kept));
        json_decref(kept);
    }
    return json_pack("{s:o, s:I}", "rows", rows, "omitted",
                     (json_int_t)(change->own_lines.count - json_array_size(rows)));
}

json_t *page_own_lines(PageData *page, const View *view, MetricChanges changes, Selection functions)
{
    SCRATCH(arena);
    if (!view->own.has_own_code || (view->change && view->change->old && !view->change->compares_own_lines))
        return NULL;
    OwnLineFinder finder = own_line_finder(&arena, view);
    size_t count = view->own.lines.count;
    double *importance = NEW(&arena, double, count);
    for (size_t i = 0; i < count; i++)
        importance[i] = cost_importance(view, AT(view->own.lines, i)->cost);
    EACH (change, changes)
        EACH (line, change->own_lines) {
            OwnLineIndexes indexes = own_lines_of_change(&finder, line);
            EACH (index, indexes)
                importance[*index] =
                    fmax(importance[*index], change_importance(line->cost, change->own_lines.items[0].cost));
        }
    Selection selection = choose_most_important(&arena, importance, count, page_row_allowance(page));
    json_t *by_metric = json_array();
    EACH (change, changes)
        json_array_append_new(by_metric, changes_of(page, change, selection, &finder));
    return json_pack("{s:o, s:I, s:o, s:s*}", "lines", lines_of(page, view, selection, functions), "omitted",
                     (json_int_t)(count - selection.chosen.count), "changes", by_metric, "caveat",
                     own_table_caveat(view));
}
