/* The tables of `profrun report`. */
#pragma once

#include "render/grid.h"
#include "render/view.h"
#include "symbols/pattern.h"

typedef enum { SORT_SELF, SORT_INCLUSIVE, SORT_CALLS, SORT_PER_CALL, SORT_NAME } SortKey;

typedef struct {
    Page page;
    Grouping grouping;
    SortKey sort;
    const Metric *sort_metric; /* set for each view */
    double threshold;          /* percent */
    int64_t top;               /* 0 for all */
    const Pattern *callers_of, *callees_of;
    bool shows_tree;
    /* For the formats that are printed once, after all regions: */
    Grid rows;
    json_t *regions;
    Strings columns;
} Report;

/* Returns whether the region has the function that the report asks about, if it asks about one. */
bool report_add(Arena *arena, Report *report, const View *view);
void report_finish(Report *report, const json_t *warnings);

/* From relations.c. Each adds rows to a grid, or members to a region's JSON; one of the two is NULL. */
bool report_relations(Arena *arena, const Report *report, const View *view, Grid *grid, json_t *region);
void report_tree(Arena *arena, const Report *report, const View *view, Grid *grid, json_t *region);
/* The items that a name means, by the rules for regions. */
bool *items_matching(Arena *arena, const Summary *summary, const Pattern *pattern, size_t *count);
