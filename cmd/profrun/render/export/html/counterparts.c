#include "render/export/html/counterparts.h"

#include <string.h>

typedef struct {
    const SourceFrame *frame;
    Name object;
} FrameInObject;

typedef struct {
    FrameInObject code;
    uint64_t item;
} ItemOfCode;

typedef struct {
    Name name, file, object;
} RealKey;

typedef struct {
    RealKey key;
    uint64_t item;
} ItemOfReal;

ItemFinder item_finder(Arena *arena, const Costs *costs, const Summary *rows)
{
    ItemFinder finder = {costs, rows, TABLE(FrameInObject, ItemOfCode), TABLE(RealKey, ItemOfReal),
                         NEW(arena, const SourceFrame *, costs->functions.count)};
    if (rows->costs == costs)
        return finder;
    for (uint32_t i = 0; i < rows->costs->functions.count; i++) {
        const FunctionKey *key = &costs_function(rows->costs, i)->key;
        ((ItemOfCode *)table_put(arena, &finder.by_code, &(FrameInObject){key->frame, key->object}))->item =
            rows->item_of[i];
        ((ItemOfReal *)table_put(arena, &finder.by_name, &(RealKey){key->name, key->file, key->object}))->item =
            rows->item_of[i];
    }
    EACH_ROW (const Line, line, costs->lines)
        if (!finder.outermost[line->site.function])
            finder.outermost[line->site.function] = source_frame_outermost(line->site.frame);
    return finder;
}

uint32_t item_find(const ItemFinder *finder, uint32_t function, const SourceFrame *copy)
{
    if (finder->rows->costs == finder->costs)
        return finder->rows->item_of[function];
    const FunctionKey *key = &costs_function(finder->costs, function)->key;
    FrameInObject code = {copy ? copy : finder->outermost[function], key->object};
    const ItemOfCode *by_code = code.frame ? table_get(&finder->by_code, &code) : NULL;
    const ItemOfReal *by_name =
        code.frame ? NULL : table_get(&finder->by_name, &(RealKey){key->name, key->file, key->object});
    return by_code ? (uint32_t)by_code->item : by_name ? (uint32_t)by_name->item : NO_ROW;
}

typedef struct {
    uint32_t source, host;
} Pair;

typedef struct {
    Pair pair;
    Count cost;
} CostInHost;

static void add_to_copies(Arena *arena, Table *costs, const ItemFinder *finder, const View *view, const Site *site,
                          Count cost)
{
    for (const SourceFrame *frame = site->frame; frame && frame->caller; frame = frame->caller) {
        Pair pair = {item_find(finder, site->function, frame), view->summary.item_of[site->function]};
        if (pair.source != NO_ROW)
            counts_add(&((CostInHost *)table_put(arena, costs, &pair))->cost, &cost, 1);
    }
}

static void find_hosts(const View *view, const ItemFinder *finder, uint32_t *hosts)
{
    SCRATCH(arena);
    Table costs = TABLE(Pair, CostInHost);
    EACH_ROW (const Line, line, view->costs.lines)
        add_to_copies(&arena, &costs, finder, view, &line->site, view_count(view, line->self));
    EACH_ROW (const Call, call, view->costs.calls)
        add_to_copies(&arena, &costs, finder, view, &call->key.site, view_count(view, call->inclusive));
    Count *largest = NEW(&arena, Count, view->relations->items.count);
    EACH_ROW (const CostInHost, row, costs)
        if (hosts[row->pair.source] == NO_ROW || row->cost > largest[row->pair.source]) {
            hosts[row->pair.source] = row->pair.host;
            largest[row->pair.source] = row->cost;
        }
}

uint32_t *counterparts_of(Arena *arena, const View *view, const Summary *rows)
{
    SCRATCH(scratch);
    size_t count = rows->items.count;
    uint32_t *counterparts = memset(NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
    if (view->relations == &view->summary)
        return counterparts;
    ItemFinder finder = item_finder(&scratch, &view->costs, view->relations);
    if (rows == view->relations)
        find_hosts(view, &finder, counterparts);
    /* Of a function's clones, the one that costs most with all that it calls stands for it. */
    const Item **clones = NEW(&scratch, const Item *, view->relations->items.count);
    for (uint32_t i = 0; i < view->costs.functions.count; i++) {
        uint32_t real = view->summary.item_of[i], source = item_find(&finder, i, NULL);
        const Item *item = AT(view->summary.items, real);
        if (source == NO_ROW)
            continue;
        if (rows != view->relations) {
            counterparts[real] = source;
        } else if (!clones[source] || view_count(view, item->inclusive) > view_count(view, clones[source]->inclusive)) {
            clones[source] = item;
            counterparts[source] = real;
        }
    }
    return counterparts;
}
