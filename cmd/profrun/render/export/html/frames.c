#include "render/export/html/frames.h"

#include <math.h>

#include "render/export/html/counterparts.h"
#include "render/view_changes.h"

enum { MAX_FRAMES = 40000, MIN_FRAMES = 250 };

typedef struct {
    Count *totals, *old, *new;
    double importance; /* never above its parent's */
} Figures;

typedef struct {
    Arena *arena;
    size_t metrics;
    Stacks stacks;
    VECTOR(Figures) figures; /* for each frame */
} Overlay;

static Figures *figures_of(Overlay *overlay, uint32_t frame)
{
    if (frame == overlay->figures.count) {
        Count *counts = NEW(overlay->arena, Count, 3 * overlay->metrics);
        PUSH(overlay->arena, overlay->figures,
             (Figures){counts, counts + overlay->metrics, counts + 2 * overlay->metrics, 0});
    }
    return AT(overlay->figures, frame);
}

static void overlay_metric(Overlay *overlay, const View *view, const Summary *rows, size_t metric)
{
    SCRATCH(arena);
    Stacks stacks = view_stacks_of(&arena, view, rows, AT(view->metrics, metric));
    const Change *changes = view_frame_changes(&arena, view, rows, AT(view->metrics, metric), &stacks);
    uint32_t *overlaid = NEW(&arena, uint32_t, stacks.frames.count), index = 0;
    do {
        const Frame *frame = AT(stacks.frames, index);
        if (index)
            overlaid[index] = stacks_child(overlay->arena, &overlay->stacks, overlaid[frame->parent], frame);
        Figures *figures = figures_of(overlay, overlaid[index]);
        figures->totals[metric] = frame->total;
        figures->old[metric] = changes ? changes[index].old : 0;
        figures->new[metric] = changes ? changes[index].new : 0;
        figures->importance =
            fmax(figures->importance, percent_of((double)frame->total, (double)stacks.frames.items[0].total));
        /* So that stacks_finish links it. */
        AT(overlay->stacks.frames, overlaid[index])->self = 1;
    } while ((index = stacks_next(&stacks, index, true)));
    overlay->stacks.is_inferred = stacks.is_inferred;
    overlay->stacks.lacks_calls |= stacks.lacks_calls;
}

static json_t *frame_row(PageData *page, const View *view, const Overlay *overlay, uint32_t index, json_int_t function)
{
    const Frame *frame = AT(overlay->stacks.frames, index);
    const Figures *figures = AT(overlay->figures, index);
    json_t *row =
        json_pack("[I, i, I, i, o]", page_name(page, index ? frame->name : intern(view->region->name)),
                  (int)frame->depth, function, (int)frame->is_inlined, page_counts(figures->totals, overlay->metrics));
    if (view->change) {
        json_array_append_new(row, page_counts(figures->old, overlay->metrics));
        json_array_append_new(row, page_counts(figures->new, overlay->metrics));
    }
    return row;
}

json_t *page_frames(PageData *page, const View *view, const Summary *rows, Selection functions)
{
    SCRATCH(arena);
    Overlay overlay = {&arena, additive_metric_count(view), .stacks = stacks_begin(&arena)};
    for (size_t metric = 0; metric < overlay.metrics; metric++)
        overlay_metric(&overlay, view, rows, metric);
    stacks_finish(&overlay.stacks);
    size_t count = overlay.figures.count;
    double *importance = NEW(&arena, double, count);
    for (size_t i = 0; i < count; i++)
        importance[i] = overlay.figures.items[i].importance;
    Selection selection =
        choose_most_important(&arena, importance, count, page_allowance(page, MAX_FRAMES, MIN_FRAMES));
    ItemFinder finder = item_finder(&arena, view_costs_of_stacks(view, rows), rows);
    json_t *frames = json_array();
    uint32_t index = 0;
    do {
        const Frame *frame = AT(overlay.stacks.frames, index);
        uint32_t item = frame->function == NO_ROW ? NO_ROW : item_find(&finder, frame->function, frame->copy);
        if (selection.number_of[index] >= 0)
            json_array_append_new(
                frames, frame_row(page, view, &overlay, index, item == NO_ROW ? -1 : functions.number_of[item]));
    } while ((index = stacks_next(&overlay.stacks, index, selection.number_of[index] >= 0)));
    return json_pack("{s:o, s:b, s:b, s:I, s:s*, s:s*}", "frames", frames, "lacksCalls", overlay.stacks.lacks_calls,
                     "isByPath", view->before != NULL, "omitted", (json_int_t)(count - json_array_size(frames)),
                     "inferred", overlay.stacks.is_inferred ? inferred_stacks_note : NULL, "colors",
                     view->change ? view_colors_note(view) : NULL);
}
