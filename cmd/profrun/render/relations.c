/* Callers, callees and the call tree. */
#include "render/report.h"
#include "store/record.h"

enum { DEEPEST_INDENT = 24 };

bool *items_matching(Arena *arena, const Summary *summary, const Pattern *pattern, size_t *count)
{
    Match best = MATCH_TAIL, *matches = NEW(arena, Match, summary->items.count);
    bool *chosen = NEW(arena, bool, summary->items.count);
    for (size_t i = 0; i < summary->items.count; i++) {
        matches[i] = pattern_match_name(pattern, summary->items.items[i].name);
        best = MAX(best, matches[i]);
    }
    *count = 0;
    for (size_t i = 0; i < summary->items.count; i++)
        *count += chosen[i] = matches[i] == best;
    return chosen;
}

typedef struct {
    const Edge *edge;
    Count cost;
} Relation;

static int compare_relations(const void *a_pointer, const void *b_pointer)
{
    const Relation *a = a_pointer, *b = b_pointer;
    return a->cost != b->cost ? ORDER(b->cost, a->cost) : ORDER(a->edge, b->edge);
}

static void begin_row(Grid *grid, const Report *report, const View *view, const char *titles, size_t numbers)
{
    Strings columns = split(grid->arena, grid->columns.count ? "" : titles, ',');
    if (columns.count && report->page.format == FORMAT_CSV)
        grid_column(grid, "region", COLUMN_TEXT);
    for (size_t i = 0; i < columns.count; i++)
        grid_column(grid, columns.items[i], i < numbers ? COLUMN_NUMBER : COLUMN_NAME);
    if (report->page.format == FORMAT_CSV)
        grid_text(grid, intern(view->region->name));
}

static bool add_relations(Arena *arena, const Report *report, const View *view, bool of_callers, Grid *grid,
                          json_t *region)
{
    const Summary *summary = &view->summary;
    size_t count;
    const bool *chosen = items_matching(arena, summary, of_callers ? report->callers_of : report->callees_of, &count);
    VECTOR(Relation) relations = {0};
    EACH (edge, summary->edges)
        if (chosen[of_callers ? edge->callee : edge->caller])
            PUSH(arena, relations, (Relation){edge, view_count(view, edge->inclusive)});
    SORT(relations, compare_relations);
    json_t *list = json_array();
    EACH (relation, relations) {
        const Edge *edge = relation->edge;
        Name caller = summary->items.items[edge->caller].name, callee = summary->items.items[edge->callee].name;
        if (!grid) {
            json_array_append_new(list, json_pack("{s:o, s:o, s:I, s:o}", "caller", json_text(caller), "callee",
                                                  json_text(callee), "calls", (json_int_t)edge->count, "inclusive",
                                                  counts_json(&view->costs.events, edge->inclusive)));
            continue;
        }
        begin_row(grid, report, view, "inclusive,%,calls,caller,callee", 3);
        grid_count(grid, relation->cost);
        grid_percent(grid, percent_of((double)relation->cost, (double)view_count(view, view->costs.totals)));
        grid_count(grid, edge->count);
        grid_text(grid, caller);
        grid_text(grid, callee);
    }
    json_object_set_new(region, of_callers ? "callers" : "callees", list);
    return count > 0;
}

bool report_relations(Arena *arena, const Report *report, const View *view, Grid *grid, json_t *region)
{
    bool found = report->callers_of && add_relations(arena, report, view, true, grid, region);
    return (report->callees_of && add_relations(arena, report, view, false, grid, region)) || found;
}

void report_tree(Arena *arena, const Report *report, const View *view, Grid *grid, json_t *region)
{
    Stacks stacks = stacks_build(arena, &view->summary, view->metric);
    double total = (double)stacks.frames.items[0].total;
    json_t *list = json_array();
    bool is_shown = true;
    for (uint32_t index = 0; (index = stacks_next(&stacks, index, is_shown));) {
        const Frame *frame = &stacks.frames.items[index];
        if (!(is_shown = percent_of((double)frame->total, total) >= report->threshold))
            continue;
        if (!grid) {
            json_array_append_new(list, json_pack("{s:o, s:i, s:I, s:I}", "name", json_text(frame->name), "depth",
                                                  (int)frame->depth - 1, "self", (json_int_t)frame->self, "inclusive",
                                                  (json_int_t)frame->total));
            continue;
        }
        bool indents = report->page.format == FORMAT_TEXT;
        begin_row(grid, report, view, indents ? "inclusive,%,self,function" : "inclusive,%,self,depth,function",
                  indents ? 3 : 4);
        grid_count(grid, frame->total);
        grid_percent(grid, percent_of((double)frame->total, total));
        grid_count(grid, frame->self);
        if (!indents)
            grid_count(grid, frame->depth - 1);
        const char *level = indents && frame->depth > DEEPEST_INDENT ? format(arena, "[%u] ", frame->depth - 1) : "";
        grid_text(grid, format(grid->arena, "%*s%s%s", indents ? (int)MIN(frame->depth - 1, DEEPEST_INDENT) : 0, "",
                               level, frame->name));
    }
    json_object_set_new(region, "tree",
                        json_pack("{s:b, s:o, s:o}", "inferred", stacks.is_inferred, "event",
                                  json_text(view->metric->name), "frames", list));
}
