#include "render/export/html/line_owners.h"

typedef struct {
    uint32_t item;
    Count cost;
} Owner;

typedef struct {
    LinePlace place;
    VECTOR(Owner) owners;
} OwnedLine;

typedef struct {
    LinePlace place;
    uint64_t item;
} OwnerKey;

typedef struct {
    OwnerKey key;
    Count cost;
} OwnerCost;

typedef struct {
    Arena arena;
    const Summary *rows;
    const Table *figures;
    bool has_copies_inside; /* the rows are real functions */
    Table costs;
} Collector;

static void add_site(Collector *collector, const Site *site, Count cost)
{
    LinePlace place = {site->file, site->line};
    for (const SourceFrame *frame = site->frame;; frame = frame->caller) {
        const LineFigures *line = table_get(collector->figures, &place);
        OwnerKey key = {place, collector->rows->item_of[site->function]};
        if (line && line->is_shown)
            counts_add(&((OwnerCost *)table_put(&collector->arena, &collector->costs, &key))->cost, &cost, 1);
        if (!collector->has_copies_inside || !frame || !frame->caller)
            return;
        place = (LinePlace){frame->call_file, frame->call_line};
    }
}

static int compare_owners(const void *a_pointer, const void *b_pointer)
{
    const Owner *a = a_pointer, *b = b_pointer;
    return a->cost != b->cost ? ORDER(b->cost, a->cost) : ORDER(a->item, b->item);
}

LineOwners line_owners(Arena *arena, const View *view, const Summary *rows, const Table *figures)
{
    Collector collector = {.rows = rows,
                           .figures = figures,
                           .has_copies_inside = rows == &view->summary,
                           .costs = TABLE(OwnerKey, OwnerCost)};
    EACH_ROW (const Line, line, rows->costs->lines)
        add_site(&collector, &line->site, view_count(view, line->self));
    EACH_ROW (const Call, call, rows->costs->calls)
        add_site(&collector, &call->key.site, view_count(view, call->inclusive));
    LineOwners owners = {TABLE(LinePlace, OwnedLine)};
    EACH_ROW (const OwnerCost, row, collector.costs) {
        OwnedLine *line = table_put(arena, &owners.lines, &row->key.place);
        PUSH(arena, line->owners, (Owner){(uint32_t)row->key.item, row->cost});
    }
    EACH_ROW (OwnedLine, line, owners.lines)
        SORT(line->owners, compare_owners);
    arena_release(&collector.arena);
    return owners;
}

json_t *page_line_owners(const LineOwners *owners, LinePlace place, Selection functions)
{
    const OwnedLine *line = functions.number_of ? table_get(&owners->lines, &place) : NULL;
    json_t *numbers = json_array();
    for (size_t i = 0; line && i < line->owners.count; i++)
        if (functions.number_of[AT(line->owners, i)->item] >= 0)
            json_array_append_new(numbers, json_integer(functions.number_of[AT(line->owners, i)->item]));
    return numbers;
}
