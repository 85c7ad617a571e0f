/* One region, loaded and ready to be shown. Its summary points at its costs, so an open view must not move. */
#pragma once

#include "analysis/stacks.h"
#include "gate/diff.h"
#include "store/stored_run.h"
#include "symbols/pattern.h"

typedef struct View {
    const Result *region;
    Costs costs;
    Summary summary; /* by real function, file or object */
    /* Who calls whom: the source's functions if those were asked for, and otherwise `summary`. */
    const Summary *relations;
    Costs source;
    Summary source_summary;
    OwnLines own; /* only if they were asked for */
    Metrics metrics;
    const Metric *metric;       /* the one that is shown first */
    const RegionChange *change; /* against an older run; or NULL */
    const struct View *before;  /* the region in that run; NULL also if that is a baseline */
} View;

typedef struct {
    unsigned keep; /* as for costs_load */
    Grouping grouping;
    Strings hidden;     /* patterns of the functions to fold into their callers */
    const char *event;  /* NULL for the first */
    bool shows_inlined; /* in calls and stacks */
    bool wants_own_lines;
} ViewOptions;

/* Release the view even if this fails. */
bool view_open(Arena *arena, const StoredRun *run, Result *region, ViewOptions options, View *view, Error *error);
void view_release(View *view);
Stacks view_stacks(Arena *arena, const View *view);
/* `rows` is the view's `summary` or its `relations`. */
Stacks view_stacks_of(Arena *arena, const View *view, const Summary *rows, const Metric *metric);
/* The costs that those stacks' frames refer to. */
const Costs *view_costs_of_stacks(const View *view, const Summary *rows);
/* "f [inlined]", or just "f". */
const char *marked_name(Arena *arena, const char *name, bool is_inlined);
const char *marked_item_name(Arena *arena, const Item *item);
/* A flag for each item of the summary: whether the name means it, by the rules for regions. */
bool *summary_matches(Arena *arena, const Summary *summary, const Pattern *pattern, size_t *count);

/* "1,000 calls, TOTALS", or only the totals if the calls are not known. */
const char *with_calls(Arena *arena, const Result *region, const char *totals);
/* "query: 1,000 calls, 186,050 Ir" */
const char *view_title(Arena *arena, const View *view);
/* How much of the region is inlined; NULL if none is. */
const char *describe_copies(Arena *arena, const Result *region);
/* How much ran on other threads and in other programs; NULL if nothing did. */
const char *describe_elsewhere(Arena *arena, const Result *region);
/* What a reader must know about these figures: that they are sampled, bounds, and so on. */
Strings region_caveats(Arena *arena, const Result *region);

static inline Count view_count(const View *view, const Count *counts)
{
    return metric_count(view->metric, counts, view->costs.events.count);
}

extern const char inferred_stacks_note[];
/* "1,234 Ir", "37.2 ms", or "1.18 MiB (1,234,567 bytes)". */
const char *total_text(Arena *arena, const char *event, Count total);
/* NULL unless its time is a median. */
const char *describe_interval(Arena *arena, const Result *region);
