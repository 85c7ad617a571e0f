/* One region, loaded and ready to be shown. */
#pragma once

#include "costs/diff.h"
#include "costs/stacks.h"
#include "store/run.h"

typedef struct {
    const RunRegion *region;
    Costs costs;
    Summary summary;
    Metrics metrics;
    const Metric *metric;       /* the one that is shown first */
    const RegionChange *change; /* against an older run; or NULL */
} View;

/* "query: 1,000 calls, 186,050 Ir" */
const char *view_title(Arena *arena, const View *view);
/* What a reader must know about these figures: that they are sampled, bounds, and so on. */
Strings region_caveats(Arena *arena, const json_t *record);

static inline Count view_count(const View *view, const Count *counts)
{
    return metric_count(view->metric, counts, view->costs.events.count);
}

/* For each frame: how much its function's own cost changed, from -1 to 1. NULL if nothing is compared. */
double *view_frame_changes(Arena *arena, const View *view, const Stacks *stacks);
extern const char inferred_stacks_note[];
