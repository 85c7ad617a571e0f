/* What `profrun report` is asked for, and the rows that answer it. The formats only lay these out. */
#pragma once

#include "base/json.h"
#include "render/tables/grid.h"
#include "render/view.h"

typedef enum { SORT_SELF, SORT_INCLUSIVE, SORT_CALLS, SORT_PER_CALL, SORT_NAME } SortKey;

typedef struct {
    Grouping grouping;
    SortKey sort;
    const Metric *sort_metric; /* set for each view */
    double threshold;          /* percent */
    int64_t top;               /* 0 for all */
    const Pattern *callers_of, *callees_of;
    bool shows_tree;
    /* For the formats that print once, after all regions. `rows.arena` must be set. */
    Grid rows;
    Strings row_metrics;
    json_t *regions, *growth;
} Report;

/* Whether it is a table of functions, files or objects, and not of calls. */
bool report_is_flat(const Report *report);
/* Whether the region has the function that the report asks about, if it asks about one. */
bool report_applies(const Report *report, const View *view);
/* `left_out` gets the number of items that the threshold and `top` have dropped. It is NULL for a format that has all
 * events. The others show one, and list no function that led to none of a sparse event. */
Ranking report_ranking(Arena *arena, const Report *report, const View *view, const Summary *summary, size_t *left_out);
/* The summary whose items are its rows. */
const Summary *report_rows(const Report *report, const View *view);
/* The same as report_ranking, for `--by own`. */
typedef VECTOR(const OwnLine *) OwnRanking;
OwnRanking report_own_ranking(Arena *arena, const Report *report, const View *view, size_t *left_out);

/* The calls to, or else from, the functions that a name means, by falling cost. */
typedef VECTOR(const Edge *) Calls;
Calls report_calls(Arena *arena, const View *view, const Pattern *pattern, bool to_them);
/* The frames that pass the threshold, parents first. */
typedef VECTOR(const Frame *) Frames;
Frames report_tree(Arena *arena, const Report *report, const Stacks *stacks);
