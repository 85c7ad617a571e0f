/* Links a region's real functions with the functions of its source, so that a choice in one table holds in the other.
 */
#pragma once

#include "render/view.h"

/* Finds the item in `rows` for code of `costs`. `rows` summarises either those costs or their source functions. */
typedef struct {
    const Costs *costs;
    const Summary *rows;
    Table by_code, by_name;
    const SourceFrame **outermost; /* for each function of `costs` */
} ItemFinder;

ItemFinder item_finder(Arena *arena, const Costs *costs, const Summary *rows);
/* `copy` is a frame inside the function, or NULL for the function itself. Returns NO_ROW if there is no such item. */
uint32_t item_find(const ItemFinder *finder, uint32_t function, const SourceFrame *copy);

/* For each item of `rows`, which is the view's `summary` or its `relations`: the item in the other, or NO_ROW. A
 * function that is only inlined gets the host in which it costs most. */
uint32_t *counterparts_of(Arena *arena, const View *view, const Summary *rows);
