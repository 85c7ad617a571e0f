#include "render/tables/report.h"

#include <math.h>

bool report_is_flat(const Report *report)
{
    return !report->shows_tree && !report->callers_of && !report->callees_of;
}

static bool has_match(const View *view, const Pattern *pattern)
{
    SCRATCH(arena);
    size_t count = 0;
    if (pattern)
        summary_matches(&arena, view->relations, pattern, &count);
    return count > 0;
}

bool report_applies(const Report *report, const View *view)
{
    return (!report->callers_of && !report->callees_of) || has_match(view, report->callers_of) ||
           has_match(view, report->callees_of);
}

static double sort_value(const Report *report, const View *view, const Item *item)
{
    size_t events = view->costs.events.count;
    if (report->sort == SORT_CALLS)
        return (double)item->calls;
    double value = metric_value(report->sort_metric, report->sort == SORT_SELF ? item->self : item->inclusive, events);
    if (report->sort == SORT_PER_CALL)
        return item->calls > 0 && !item->has_copies ? value / (double)item->calls : 0;
    /* Most functions allocate nothing themselves. They come last, by what they lead to. */
    if (report->sort == SORT_SELF && value == 0 && event_traits(report->sort_metric->name).is_sparse)
        return -1 / (1 + metric_value(report->sort_metric, item->inclusive, events));
    return report->sort == SORT_NAME ? 0 : value;
}

static bool is_without_sparse_event(const View *view, const Count *inclusive)
{
    return view_count(view, inclusive) == 0 && event_traits(view->metric->name).is_sparse;
}

Ranking report_ranking(Arena *arena, const Report *report, const View *view, const Summary *summary, size_t *left_out)
{
    size_t passed_over = 0;
    double *values = NEW(arena, double, summary->items.count);
    for (size_t i = 0; i < summary->items.count; i++)
        values[i] = sort_value(report, view, &summary->items.items[i]);
    Ranking ranking = summary_ranked(arena, summary, values);
    double total = (double)view_count(view, view->costs.totals);
    size_t kept = 0;
    EACH (item, ranking) {
        Count cost = view_count(view, report->sort == SORT_SELF ? (*item)->self : (*item)->inclusive);
        if (left_out && is_without_sparse_event(view, (*item)->inclusive))
            continue;
        if (fabs(percent_of((double)cost, total)) >= report->threshold && (!report->top || (int64_t)kept < report->top))
            ranking.items[kept++] = *item;
        else
            passed_over++;
    }
    if (left_out)
        *left_out = passed_over;
    ranking.count = kept;
    return ranking;
}

const Summary *report_rows(const Report *report, const View *view)
{
    return report->grouping == BY_SOURCE ? view->relations : &view->summary;
}

typedef struct {
    const Report *report;
    size_t events;
} OwnOrder;

static int compare_own_lines(const void *a_pointer, const void *b_pointer, void *order_pointer)
{
    const OwnLine *a = *(const OwnLine *const *)a_pointer, *b = *(const OwnLine *const *)b_pointer;
    const OwnOrder *by = order_pointer;
    const Metric *metric = by->report->sort_metric;
    int order = by->report->sort == SORT_NAME
                    ? 0
                    : ORDER(metric_value(metric, b->cost, by->events), metric_value(metric, a->cost, by->events));
    order = order ? order : strcmp(a->file, b->file);
    order = order ? order : ORDER(a->line, b->line);
    return order ? order : strcmp(a->function, b->function);
}

OwnRanking report_own_ranking(Arena *arena, const Report *report, const View *view, size_t *left_out)
{
    OwnRanking ranking = {0};
    double total = (double)view_count(view, view->costs.totals);
    size_t candidates = 0;
    EACH (line, view->own.lines) {
        if (left_out && is_without_sparse_event(view, line->cost))
            continue;
        candidates++;
        if (fabs(percent_of((double)view_count(view, line->cost), total)) >= report->threshold)
            PUSH(arena, ranking, line);
    }
    if (ranking.count)
        qsort_r(ranking.items, ranking.count, sizeof *ranking.items, compare_own_lines,
                &(OwnOrder){report, view->costs.events.count});
    ranking.count = report->top ? MIN(ranking.count, (size_t)report->top) : ranking.count;
    if (left_out)
        *left_out = candidates - ranking.count;
    return ranking;
}

static int compare_calls(const void *a_pointer, const void *b_pointer, void *view)
{
    const Edge *a = *(const Edge *const *)a_pointer, *b = *(const Edge *const *)b_pointer;
    int order = ORDER(view_count(view, b->inclusive), view_count(view, a->inclusive));
    return order ? order : ORDER(a, b);
}

Calls report_calls(Arena *arena, const View *view, const Pattern *pattern, bool to_them)
{
    size_t count;
    const bool *chosen = summary_matches(arena, view->relations, pattern, &count);
    Calls calls = {0};
    EACH (edge, view->relations->edges)
        if (chosen[to_them ? edge->callee : edge->caller])
            PUSH(arena, calls, edge);
    if (calls.count)
        qsort_r(calls.items, calls.count, sizeof *calls.items, compare_calls, (void *)view);
    return calls;
}

Frames report_tree(Arena *arena, const Report *report, const Stacks *stacks)
{
    Frames shown = {0};
    double total = (double)stacks->frames.items[0].total;
    bool is_shown = true;
    for (uint32_t index = 0; (index = stacks_next(stacks, index, is_shown));) {
        const Frame *frame = &stacks->frames.items[index];
        is_shown = percent_of((double)frame->total, total) >= report->threshold;
        if (is_shown)
            PUSH(arena, shown, frame);
    }
    return shown;
}
