#include "run/history/steps.h"

#include <math.h>

#include "run/against/file_kinds.h"
#include "run/history/shifts.h"

enum { RISES_EXPLAINED = 3 };

static int compare_steps(const void *a_pointer, const void *b_pointer)
{
    const TrendStep *a = a_pointer, *b = b_pointer;
    int order = ORDER(a->commit, b->commit);
    order = order ? order : ORDER(fabs(b->shift.percent), fabs(a->shift.percent));
    return order ? order : ORDER(a->trend, b->trend);
}

static int compare_rises(const void *a_pointer, const void *b_pointer)
{
    const TrendStep *a = a_pointer, *b = b_pointer;
    return a->shift.percent != b->shift.percent ? ORDER(b->shift.percent, a->shift.percent)
                                                : ORDER(a->commit, b->commit);
}

static double logarithm_of(const TrendStep *change)
{
    return change->shift.is_step ? 0 : log1p(change->shift.percent / 100);
}

/* The consecutive changes with the largest sum. Changes at either end that add little to it are trimmed off. */
static TrendSteps steepest_stretch(TrendSteps changes)
{
    static const double LITTLE = 0.02;
    TrendSteps best = {0};
    double sum = 0, most = 0;
    for (size_t first = 0, i = 0; i < changes.count; i++) {
        first = sum > 0 ? first : i;
        sum = fmax(sum, 0) + logarithm_of(&changes.items[i]);
        best = sum > most ? (TrendSteps){changes.items + first, i + 1 - first, 0} : best;
        most = fmax(most, sum);
    }
    for (double cut = 0; best.count && (cut += logarithm_of(best.items)) < LITTLE * most; best.count--)
        best.items++;
    for (double cut = 0; best.count && (cut += logarithm_of(&best.items[best.count - 1])) < LITTLE * most;)
        best.count--;
    return best;
}

static Drift drift_of(Arena *arena, TrendSteps changes, Count ignored_rise)
{
    TrendSteps stretch = steepest_stretch(changes);
    double sum = 0;
    EACH (change, stretch)
        sum += logarithm_of(change);
    if (stretch.count < 2 || 100 * expm1(sum) <= stretch.items->shift.threshold ||
        expm1(sum) * (double)stretch.items->shift.old < (double)ignored_rise)
        return (Drift){0};
    Drift drift = {stretch.items->since, stretch.items[stretch.count - 1].commit, 100 * expm1(sum),
                   .threshold = stretch.items->shift.threshold};
    EACH (change, stretch)
        if (logarithm_of(change) > 0)
            PUSH(arena, drift.largest, *change);
    drift.rises = drift.largest.count;
    SORT(drift.largest, compare_rises);
    drift.largest.count = MIN(drift.rises, RISES_EXPLAINED);
    return drift;
}

/* Notes the data files that changed, since a step may come from more input rather than slower code. */
static Strings notes_on_commits(Arena *arena, const Timeline *timeline, size_t since, size_t commit)
{
    Strings notes = {0}, data = {0};
    for (size_t i = since + 1; i <= commit; i++)
        EACH (change, timeline->commits.items[i].changes)
            if (table_get(&timeline->known[commit].kept->footprint.used, &change->path) &&
                !has_name_of_code(change->path) && !equal(change->path, GIT_HEAD))
                strings_add_once(arena, &data, change->path);
    if (data.count)
        PUSH(arena, notes, format(arena, "%s changed too, which the run reads", join_some(arena, data, 3)));
    return notes;
}

typedef struct {
    Name label;
    const Result *result;
} Labelled;

static Table index_by_label(Arena *arena, const StoredRun *run)
{
    Table index = TABLE(Name, Labelled);
    Strings labels = results_labels(arena, run->record.regions);
    for (size_t i = 0; i < labels.count; i++)
        ((Labelled *)table_put(arena, &index, &(Name){intern(labels.items[i])}))->result =
            &run->record.regions.items[i];
    return index;
}

static const Result *result_at(const Trend *trend, size_t commit, const Table *index)
{
    size_t place = count_up_to(trend->points.items, trend->points.count, sizeof(Point), commit);
    const Labelled *labelled = table_get(index, &AT(trend->points, place - 1)->name);
    return labelled ? labelled->result : NULL;
}

typedef VECTOR(TrendStep *) StepPointers;

/* The steps must all lie between the same two commits. */
static bool explain_together(const Timeline *timeline, const History *history, StepPointers steps, Error *error)
{
    SCRATCH(scratch);
    Arena *arena = timeline->arena;
    size_t since = steps.items[0]->since, commit = steps.items[0]->commit;
    CommitPair pair;
    if (!commit_pair_open(&scratch, timeline, since, commit, &pair, error))
        return false;
    Table before = index_by_label(&scratch, &pair.runs[0]), now = index_by_label(&scratch, &pair.runs[1]);
    Strings notes = notes_on_commits(arena, timeline, since, commit);
    EACH (each, steps) {
        TrendStep *step = *each;
        const Trend *trend = AT(history->trends, step->trend);
        const Result *old = result_at(trend, since, &before), *new = result_at(trend, commit, &now);
        const char *doubt = NULL;
        if (!old || !new)
            continue;
        if (!explain_shift(arena, &pair, old, new, &step->lines, &doubt, error))
            return false;
        Strings differences = fingerprint_differences(arena, &old->fingerprint, &new->fingerprint);
        EACH (note, notes)
            PUSH(arena, step->notes, *note);
        EACH (difference, differences)
            PUSH(arena, step->notes, *difference);
        if (doubt)
            PUSH(arena, step->notes, doubt);
    }
    return true;
}

static int compare_stretches(const void *a_pointer, const void *b_pointer)
{
    const TrendStep *a = *(TrendStep *const *)a_pointer, *b = *(TrendStep *const *)b_pointer;
    return a->commit != b->commit ? ORDER(a->commit, b->commit) : ORDER(a->since, b->since);
}

bool find_steps(const Timeline *timeline, const TrendSteps *changes, History *history, Error *error)
{
    SCRATCH(scratch);
    Arena *arena = timeline->arena;
    StepPointers all = {0};
    for (size_t i = 0; i < history->trends.count; i++) {
        Drift *drift = &history->trends.items[i].drift;
        *drift = drift_of(arena, changes[i], timeline->profile.ignored_rise);
        EACH (rise, drift->largest)
            PUSH(&scratch, all, rise);
        EACH (change, changes[i])
            if (change->shift.is_step)
                PUSH(arena, history->steps, *change);
    }
    SORT(history->steps, compare_steps);
    EACH (step, history->steps)
        PUSH(&scratch, all, step);
    if (all.count)
        qsort(all.items, all.count, sizeof(TrendStep *), compare_stretches);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && compare_stretches(&all.items[first], &all.items[end]) == 0)
            end++;
        if (!explain_together(timeline, history, (StepPointers){all.items + first, end - first, 0}, error))
            return false;
    }
    return true;
}
