/* All that the page can show beside each line of a region's source: its own cost, that with the library code under
 * it, its calls, and in a comparison how the first two changed. Old lines are paired with new ones by the diff, so
 * code that has only moved shows no change. */
#pragma once

#include "render/export/html/page_data.h"
#include "render/listing.h"

typedef struct {
    Name file;
    uint64_t number;
} LinePlace;

/* Each pointer is NULL where there is nothing to show. */
typedef struct {
    LinePlace place;
    const ListedLine *listed;
    Count *own;                      /* for each event */
    Count *self_deltas, *own_deltas; /* for each metric that adds up */
    double importance;
    bool is_old_self_unknown; /* its function changed, and the old side has no lines for it */
    bool is_shown;            /* for the caller to set */
} LineFigures;

/* A table of LineFigures. `changes` are by source function. */
Table line_figures_of(Arena *arena, const View *view, MetricChanges changes);
