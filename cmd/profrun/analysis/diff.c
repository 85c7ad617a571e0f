#include "analysis/diff.h"

#include <math.h>

#include "analysis/line_pairs.h"

const char *const change_status_names[] = {"same", "changed", "new", "vanished"};

typedef struct {
    const Metric *metric;
    size_t events;
} Side;

typedef struct {
    Arena *arena;
    Side old, new;
    RegionChange *change;
} Differ;

static Count count_on(Side side, const Count *counts)
{
    return metric_count(side.metric, counts, side.events);
}

static int compare_changes(Change a, Change b)
{
    return ORDER(fabs((double)change_delta(b)), fabs((double)change_delta(a)));
}

static int compare_line_changes(const void *a_pointer, const void *b_pointer)
{
    const LineChange *a = a_pointer, *b = b_pointer;
    int order = compare_changes(a->self, b->self);
    return order ? order : ORDER(a->line, b->line);
}

static int compare_function_changes(const void *a_pointer, const void *b_pointer)
{
    const FunctionChange *a = a_pointer, *b = b_pointer;
    int order = compare_changes(a->self, b->self);
    order = order ? order : compare_changes(a->calls, b->calls);
    return order ? order : strcmp(a->name, b->name);
}

static void diff_lines(const Differ *differ, const OutlineFunction *old, const OutlineFunction *new,
                       FunctionChange *change)
{
    SCRATCH(scratch);
    const OutlineFunction *functions[] = {old, new};
    const Side sides[] = {differ->old, differ->new};
    CostedLines lines[2] = {{0}, {0}};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        EACH (line, functions[i]->lines)
            PUSH(&scratch, lines[i], (CostedLine){line->file, line->line, count_on(sides[i], line->self), NULL});
    pair_lines(lines[0], lines[1]);
    EACH (line, lines[1]) {
        Change self = {line->partner ? line->partner->cost : 0, line->cost};
        if (self.old != self.new)
            PUSH(differ->arena, change->lines, (LineChange){line->file, line->number, self});
    }
    EACH (line, lines[0])
        if (!line->partner && line->cost)
            PUSH(differ->arena, change->lines, (LineChange){line->file, line->number, {line->cost, 0}});
    SORT(change->lines, compare_line_changes);
}

static void diff_function(const Differ *differ, const OutlineFunction *old, const OutlineFunction *new)
{
    const OutlineFunction *either = new ? new : old;
    FunctionChange change = {.name = either->name, .file = either->file};
    change.status = !old ? CHANGE_NEW : !new ? CHANGE_VANISHED : CHANGE_CHANGED;
    change.self = (Change){old ? count_on(differ->old, old->self) : 0, new ? count_on(differ->new, new->self) : 0};
    if (differ->change->compares_calls)
        change.calls = (Change){old ? old->calls : 0, new ? new->calls : 0};
    bool same_cost = change.self.old == change.self.new;
    if (same_cost && change.calls.old == change.calls.new)
        return;
    bool both_have_lines = old != NULL && new != NULL && old->lines.count > 0 && new->lines.count > 0;
    if (!same_cost && both_have_lines)
        diff_lines(differ, old, new, &change);
    PUSH(differ->arena, differ->change->functions, change);
}

static bool is_only_of_its_name(const Outline *outline, size_t i)
{
    const OutlineFunction *functions = outline->functions.items;
    return i + 1 == outline->functions.count || functions[i + 1].name != functions[i].name;
}

/* The file counts only between functions of one name, so a function that moved is still the same. */
static void diff_functions(const Differ *differ, const Outline *old, const Outline *new)
{
    for (size_t i = 0, j = 0; i < old->functions.count || j < new->functions.count;) {
        const OutlineFunction *a = i < old->functions.count ? &old->functions.items[i] : NULL;
        const OutlineFunction *b = j < new->functions.count ? &new->functions.items[j] : NULL;
        int order = !a ? 1 : !b ? -1 : strcmp(a->name, b->name);
        if (a && b && order == 0 && !(is_only_of_its_name(old, i) && is_only_of_its_name(new, j)))
            order = strcmp(a->file, b->file);
        if (a && order < 0)
            diff_function(differ, a, NULL);
        else if (b)
            diff_function(differ, order == 0 ? a : NULL, b);
        i += order <= 0;
        j += order >= 0;
    }
    SORT(differ->change->functions, compare_function_changes);
}

static void add_notes(Arena *arena, const Outline *old, const Outline *new, RegionChange *change)
{
    if (old->calls != UNKNOWN_CALLS && new->calls != UNKNOWN_CALLS && old->calls != new->calls)
        PUSH(arena, change->notes,
             format(arena, "calls differ: %s before, %s now; %s/call compares the cost of one",
                    with_commas(arena, old->calls), with_commas(arena, new->calls), change->event));
    EACH (inlined, new->inlined)
        if (!strings_contain(old->inlined, *inlined))
            PUSH(arena, change->notes, format(arena, "newly inlined, so no longer counted there: %s", *inlined));
    EACH (inlined, old->inlined)
        if (!strings_contain(new->inlined, *inlined))
            PUSH(arena, change->notes, format(arena, "no longer inlined, so now counted there: %s", *inlined));
}

static bool choose_side(Arena *arena, const Outline *outline, const char *event, Side *side, Error *error)
{
    *side = (Side){metric_find(arena, metrics_for(arena, &outline->events), event, error), outline->events.count};
    if (!side->metric)
        return FAIL(error, "region '%s' cannot be compared: %s", outline->name, error->message);
    return !side->metric->is_rate || FAIL(error, "'%s' is a rate; compare one of the events that it is made of", event);
}

bool diff_region(Arena *arena, const Outline *old, const Outline *new, const char *event, RegionChange *change,
                 Error *error)
{
    const Outline *either = new ? new : old;
    if (!either)
        return FAIL(error, "there is nothing to compare");
    Differ differ = {.arena = arena, .change = change};
    event = event ? event : either->events.names[0];
    if ((old && !choose_side(arena, old, event, &differ.old, error)) ||
        (new && !choose_side(arena, new, event, &differ.new, error)))
        return false;
    *change = (RegionChange){.name = either->name, .event = (new ? differ.new : differ.old).metric->name};
    change->total = (Change){old ? count_on(differ.old, old->totals) : 0, new ? count_on(differ.new, new->totals) : 0};
    change->calls = (Change){old ? old->calls : 0, new ? new->calls : 0};
    if (!old || !new) {
        change->status = old ? CHANGE_VANISHED : CHANGE_NEW;
        return true;
    }
    change->compares_calls = !old->inner_calls_are_bounds && !new->inner_calls_are_bounds;
    change->is_empty = outline_is_empty(old) && outline_is_empty(new);
    diff_functions(&differ, old, new);
    add_notes(arena, old, new, change);
    change->status = change->total.old != change->total.new || change->functions.count ? CHANGE_CHANGED : CHANGE_SAME;
    return true;
}

const char *change_percent(Arena *arena, Change change)
{
    if (change.old == change.new)
        return "0%";
    if (change.old == 0 || change.new == 0)
        return change.old == 0 ? "new" : "gone";
    double percent = 100 * (double)change_delta(change) / fabs((double)change.old);
    return format(arena, "%+.*f%%", fabs(percent) < 0.01 ? 4 : 2, percent);
}
