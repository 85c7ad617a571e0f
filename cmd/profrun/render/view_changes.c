#include "render/view_changes.h"

#include "render/path_changes.h"

/* An outline has `rows` only if functions were hidden, and then no other grouping is available. */
static const Result *with_rows(Arena *arena, const Result *result, bool is_by_source)
{
    if (result->outline.rows || !is_by_source || !result->outline.source_functions.count)
        return result;
    Result *chosen = NEW(arena, Result, 1);
    *chosen = *result;
    chosen->outline.rows = &result->outline.source_functions;
    return chosen;
}

bool view_change(Arena *arena, const View *view, bool is_by_source, const Metric *metric, RegionChange *change)
{
    Error lacks_event;
    return view->change && view->change->old &&
           diff_region(arena, with_rows(arena, view->change->old, is_by_source),
                       with_rows(arena, view->change->new, is_by_source), metric->name, change, &lacks_event);
}

Change *view_frame_changes(Arena *arena, const View *view, const Summary *rows, const Metric *metric,
                           const Stacks *stacks)
{
    SCRATCH(scratch);
    RegionChange change;
    Error lacks_event;
    if (!view_change(&scratch, view, rows != &view->summary || !view->costs.has_inlined_code, metric, &change))
        return NULL;
    Paths new = {stacks, view_costs_of_stacks(view, rows)};
    const View *before = view->before;
    if (!before)
        return changes_by_function(arena, new, &change);
    const Metric *old_metric = metric_find(&scratch, before->metrics, metric->name, &lacks_event);
    const Summary *old_rows = rows == view->relations ? before->relations : &before->summary;
    if (!old_metric)
        return NULL;
    Stacks old = view_stacks_of(&scratch, before, old_rows, old_metric);
    return changes_by_path(arena, (Paths){&old, view_costs_of_stacks(before, old_rows)}, new, &change);
}

const char *view_colors_note(const View *view)
{
    if (!view->before)
        return "red grew, and blue shrank; a baseline has no stacks, so that is the own cost of functions with one "
               "frame";
    return (view->before->costs.stack_depth == 0) == (view->costs.stack_depth == 0)
               ? "red paths grew, and blue ones shrank"
               : "red paths grew, and blue ones shrank, but only one side has true stacks";
}
