/* What the parts of the page's data share. share/report/model.js reads that data.
 *
 * Rows are arrays, to keep the page small, and each part says what its rows hold. A name or a path is its number in
 * the page's list of names. A cost is an array with a count for each event, less its trailing zeros. A reference to a
 * row is its number, or -1 if the row was left out. */
#pragma once

#include "base/json.h"
#include "render/export/export.h"

typedef struct {
    Arena arena;
    const Export *export;
    Table names;
} PageData;

/* Which rows the page holds. */
typedef struct {
    int64_t *number_of;      /* for each row; -1 if it is left out */
    VECTOR(uint32_t) chosen; /* the rows, by number */
} Selection;

/* A region's changes in each metric that adds up. Where the sides cannot be compared in one, its `name` is NULL. */
typedef VECTOR(RegionChange) MetricChanges;

json_int_t page_name(PageData *page, Name name);
json_t *page_counts(const Count *counts, size_t count);
/* An inlined copy has -1, and calls that were not counted have 0. */
json_int_t page_call_count(const Edge *edge);
/* A region's share of a limit for the whole page. */
size_t page_allowance(const PageData *page, size_t whole, size_t min);
/* How many rows of a table a region may have. */
size_t page_row_allowance(const PageData *page);
/* The metrics that add up come first. */
size_t additive_metric_count(const View *view);
MetricChanges metric_changes(Arena *arena, const View *view, bool is_by_source);

/* A row's importance is from 0 to 1. This is that of a cost: its largest share of any event. */
double cost_importance(const View *view, const Count *counts);
/* The importance of a change. Changes near the largest one rank above almost any cost. */
double change_importance(Change change, Change largest);
Selection choose_most_important(Arena *arena, const double *importance, size_t count, size_t max);
