#include "render/export/html/page_data.h"

#include <math.h>

#include "render/view_changes.h"

enum { MAX_ROWS = 6000, MIN_ROWS = 100 };

json_int_t page_name(PageData *page, Name name)
{
    return table_add(&page->arena, &page->names, &name);
}

json_t *page_counts(const Count *counts, size_t count)
{
    json_t *array = json_array();
    while (count > 0 && counts[count - 1] == 0)
        count--;
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_integer(counts[i]));
    return array;
}

json_int_t page_call_count(const Edge *edge)
{
    return edge->is_inlined ? -1 : MAX(edge->count, 0);
}

size_t page_allowance(const PageData *page, size_t whole, size_t min)
{
    return MAX(whole / page->export->views.count, min);
}

size_t page_row_allowance(const PageData *page)
{
    return page_allowance(page, MAX_ROWS, MIN_ROWS);
}

size_t additive_metric_count(const View *view)
{
    size_t count = 0;
    EACH (metric, view->metrics)
        count += !metric->is_rate;
    return count;
}

MetricChanges metric_changes(Arena *arena, const View *view, bool is_by_source)
{
    MetricChanges changes = {0};
    for (size_t i = 0; i < additive_metric_count(view); i++) {
        RegionChange change;
        bool is_compared = view_change(arena, view, is_by_source, AT(view->metrics, i), &change);
        PUSH(arena, changes, is_compared ? change : (RegionChange){0});
    }
    return changes;
}

double cost_importance(const View *view, const Count *counts)
{
    double largest = 0;
    for (size_t event = 0; event < view->costs.events.count; event++)
        largest = fmax(largest, fabs(percent_of((double)counts[event], (double)view->costs.totals[event])) / 100);
    return fmin(largest, 1);
}

double change_importance(Change change, Change largest)
{
    return sqrt(fmin(fabs(percent_of((double)change_delta(change), (double)change_delta(largest))) / 100, 1));
}

static int compare_importance(const void *a_pointer, const void *b_pointer, void *importance)
{
    uint32_t a = *(const uint32_t *)a_pointer, b = *(const uint32_t *)b_pointer;
    int order = ORDER(((const double *)importance)[b], ((const double *)importance)[a]);
    return order ? order : ORDER(a, b);
}

Selection choose_most_important(Arena *arena, const double *importance, size_t count, size_t max)
{
    Selection selection = {.number_of = NEW(arena, int64_t, count)};
    for (uint32_t i = 0; i < count; i++)
        PUSH(arena, selection.chosen, i);
    if (count)
        qsort_r(selection.chosen.items, count, sizeof(uint32_t), compare_importance, (void *)importance);
    for (size_t i = 0; i < count; i++)
        selection.number_of[*AT(selection.chosen, i)] = i < max ? (int64_t)i : -1;
    selection.chosen.count = MIN(count, max);
    return selection;
}
