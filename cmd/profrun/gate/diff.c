#include "gate/diff.h"

#include <math.h>

#include "analysis/edits.h"
#include "analysis/renames.h"
#include "gate/noise.h"
#include "symbols/pattern.h"

const char *const change_status_names[] = {"same", "changed", "new", "vanished"};

typedef struct {
    const Metric *metric;
    size_t events;
} Side;

typedef struct {
    Arena *arena;
    Side old, new;
    RegionChange *change;
    bool is_of_own_lines; /* if set, only a function's own lines are compared */
    Pairing pairing;
    bool finds_renames;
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

static double growth_of(Change change)
{
    return change.old == change.new ? 0
           : change.old == 0        ? INFINITY
                                    : fabs((double)change_delta(change) / (double)change.old);
}

static int compare_by(DiffOrder order, Change a, Change b)
{
    int by_percent = order == DIFF_BY_PERCENT ? ORDER(growth_of(b), growth_of(a)) : 0;
    return by_percent || order == DIFF_BY_NAME ? by_percent : compare_changes(a, b);
}

static int compare_function_changes(const void *a_pointer, const void *b_pointer, void *order_pointer)
{
    const FunctionChange *a = a_pointer, *b = b_pointer;
    DiffOrder by = *(const DiffOrder *)order_pointer;
    int by_calls = by == DIFF_BY_NAME ? 0 : compare_changes(a->calls, b->calls);
    int order = by == DIFF_BY_CALLS && by_calls ? by_calls : compare_by(by, a->self, b->self);
    order = order ? order : by_calls;
    return order ? order : strcmp(a->name, b->name);
}

static int compare_own_line_changes(const void *a_pointer, const void *b_pointer, void *order_pointer)
{
    const OwnLineChange *a = a_pointer, *b = b_pointer;
    int order = compare_by(*(const DiffOrder *)order_pointer, a->cost, b->cost);
    order = order ? order : strcmp(a->file, b->file);
    return order ? order : ORDER(a->line, b->line);
}

void diff_arrange(RegionChange *change, DiffOrder order, double threshold)
{
    double smallest = threshold / 100 * fmax((double)change->total.old, (double)change->total.new);
    KEEP_THOSE(change->functions, function, fabs((double)change_delta(function->self)) >= smallest);
    KEEP_THOSE(change->own_lines, line, fabs((double)change_delta(line->cost)) >= smallest);
    if (change->functions.count)
        qsort_r(change->functions.items, change->functions.count, sizeof(FunctionChange), compare_function_changes,
                &order);
    if (change->own_lines.count)
        qsort_r(change->own_lines.items, change->own_lines.count, sizeof(OwnLineChange), compare_own_line_changes,
                &order);
}

static Change change_of(const Differ *differ, LinePair pair)
{
    return (Change){pair.old ? count_on(differ->old, pair.old->self) : 0,
                    pair.new ? count_on(differ->new, pair.new->self) : 0};
}

static void diff_lines(const Differ *differ, const OutlineFunction *old, const OutlineFunction *new,
                       FunctionChange *change)
{
    SCRATCH(scratch);
    LinePairs lines = pair_lines(&scratch, &differ->pairing, old, new);
    EACH (pair, lines.pairs) {
        const OutlineLine *line = pair->new ? pair->new : pair->old;
        Change self = change_of(differ, *pair);
        if (self.old != self.new && !lines.is_partial)
            PUSH(differ->arena, change->lines, (LineChange){line->file, line->line, self, !pair->new});
    }
    SORT(change->lines, compare_line_changes);
}

static Count calls_led_to(const LedTo *led_to, Name function)
{
    for (size_t i = 0; led_to && i < led_to->functions.count; i++)
        if (led_to->functions.items[i].function == function)
            return led_to->functions.items[i].calls;
    return led_to && led_to->is_partial ? UNKNOWN_CALLS : 0;
}

static const char *describe_led_to(Arena *arena, const LedTo *old, const LedTo *new, bool shows_old)
{
    enum { SHOWN = 3 };
    Strings phrases = {0};
    Strings seen = {0};
    const LedTo *sides[] = {new, old};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        for (size_t j = 0; sides[i] && j < sides[i]->functions.count && phrases.count < SHOWN; j++) {
            Name function = sides[i]->functions.items[j].function;
            Change calls = {calls_led_to(old, function), calls_led_to(new, function)};
            if (calls.old == calls.new || calls.new == UNKNOWN_CALLS || strings_contain(seen, function))
                continue;
            PUSH(arena, seen, function);
            const char *before =
                shows_old && calls.old != UNKNOWN_CALLS ? format(arena, "%s → ", with_commas(arena, calls.old)) : "";
            PUSH(arena, phrases,
                 format(arena, "%s %s%s", brief_name(arena, function), before, counted(arena, calls.new, "call")));
        }
    return join(arena, phrases, ", ");
}

const char *own_line_calls(Arena *arena, const OwnLineChange *line)
{
    return describe_led_to(arena, NULL, line->leads_to, false);
}

static OwnLineChange own_change(const Differ *differ, const OutlineFunction *function, LinePair pair, Change cost)
{
    const OutlineLine *line = pair.new ? pair.new : pair.old;
    const LedTo *before = pair.old ? &pair.old->led_to : NULL, *now = pair.new ? &pair.new->led_to : NULL;
    return (OwnLineChange){.file = line->file,
                           .function = function->name,
                           .line = line->line,
                           .cost = cost,
                           .led_to = describe_led_to(differ->arena, before, now, true),
                           .leads_to = now,
                           .text = pair.new ? line->text : NULL,
                           .is_gone = !pair.new,
                           .only_calls = !function->self[0],
                           .is_edited = pair.new &&pair.edit};
}

static Count inclusive_on(const void *side, const OutlineLine *line)
{
    return count_on(*(const Side *)side, line->inclusive ? line->inclusive : line->self);
}

static void diff_edits(const Differ *differ, const OutlineFunction *function, LinePairs lines)
{
    SCRATCH(scratch);
    Edits edits = edits_that_grew(&scratch, lines, inclusive_on, &differ->old, &differ->new);
    EACH (edit, edits) {
        OwnLineChange change = own_change(differ, function, *edit->named, (Change){edit->old_cost, edit->new_cost});
        change.led_to = describe_led_to(differ->arena, &edit->old_led_to, &edit->new_led_to, true);
        PUSH(differ->arena, differ->change->edits, change);
    }
}

static void diff_own_function(const Differ *differ, const OutlineFunction *old, const OutlineFunction *new)
{
    SCRATCH(scratch);
    const OutlineFunction *either = new ? new : old;
    LinePairs lines = pair_lines(&scratch, &differ->pairing, old, new);
    Change rest = {old ? count_on(differ->old, old->self) : 0, new ? count_on(differ->new, new->self) : 0};
    EACH (pair, lines.pairs) {
        Change cost = change_of(differ, *pair);
        rest = (Change){rest.old - cost.old, rest.new - cost.new};
        if (cost.old != cost.new)
            PUSH(differ->arena, differ->change->own_lines, own_change(differ, either, *pair, cost));
    }
    if (lines.is_partial && rest.old != rest.new)
        PUSH(differ->arena, differ->change->own_lines,
             (OwnLineChange){either->file, either->name, .cost = rest, .led_to = ""});
    differ->change->has_unpaired_lines |= lines.is_partial && rest.old != rest.new;
    diff_edits(differ, either, lines);
}

static void diff_function(const Differ *differ, const OutlineFunction *old, const OutlineFunction *new)
{
    if (differ->is_of_own_lines) {
        diff_own_function(differ, old, new);
        return;
    }
    const OutlineFunction *either = new ? new : old;
    FunctionChange change = {.name = either->name, .file = either->file};
    change.old_name = old && new && old->name != new->name ? old->name : NULL;
    change.status = !old ? CHANGE_NEW : !new ? CHANGE_VANISHED : CHANGE_CHANGED;
    change.self = (Change){old ? count_on(differ->old, old->self) : 0, new ? count_on(differ->new, new->self) : 0};
    if (differ->change->compares_calls)
        change.calls = (Change){old ? old->calls : 0, new ? new->calls : 0};
    bool same_cost = change.self.old == change.self.new;
    if (same_cost && change.calls.old == change.calls.new && !change.old_name)
        return;
    bool both_have_lines = old != NULL && new != NULL && old->lines.count > 0 && new->lines.count > 0;
    if (!same_cost && both_have_lines)
        diff_lines(differ, old, new, &change);
    PUSH(differ->arena, differ->change->functions, change);
}

static bool is_only_of_its_name(OutlineFunctions functions, size_t i)
{
    return i + 1 == functions.count || functions.items[i + 1].name != functions.items[i].name;
}

/* Functions are matched by name. The file matters only if several have the same name, so a function that moved to
 * another file still matches. */
static void diff_functions(const Differ *differ, OutlineFunctions old, OutlineFunctions new)
{
    SCRATCH(scratch);
    UnpairedFunctions vanished = {0}, appeared = {0};
    for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
        const OutlineFunction *a = i < old.count ? &old.items[i] : NULL, *b = j < new.count ? &new.items[j] : NULL;
        int order = !a ? 1 : !b ? -1 : strcmp(a->name, b->name);
        if (a && b && order == 0 && !(is_only_of_its_name(old, i) && is_only_of_its_name(new, j)))
            order = strcmp(a->file, b->file);
        if (a && order < 0)
            PUSH(&scratch, vanished, (Unpaired){.function = a});
        else if (b && order > 0)
            PUSH(&scratch, appeared, (Unpaired){.function = b});
        else if (b)
            diff_function(differ, a, b);
        i += order <= 0;
        j += order >= 0;
    }
    if (differ->finds_renames)
        find_renames(vanished, appeared, &differ->pairing);
    EACH (gone, vanished)
        if (!gone->partner)
            diff_function(differ, gone->function, NULL);
    EACH (added, appeared)
        diff_function(differ, added->partner ? added->partner->function : NULL, added->function);
}

static void add_notes(Arena *arena, const Result *old, const Result *new, RegionChange *change)
{
    if (result_is_traced(old) || result_is_traced(new))
        PUSH(arena, change->notes,
             format(arena, "%s %s",
                    result_is_traced(old) == result_is_traced(new) ? "each side has"
                    : result_is_traced(old)                        ? "the old side has"
                                                                   : "the new side has",
                    TRACED_TIME));
    if (old->tally.calls != UNKNOWN_CALLS && new->tally.calls != UNKNOWN_CALLS && old->tally.calls != new->tally.calls)
        PUSH(arena, change->notes,
             format(arena, "calls differ: %s before, %s now; %s/call compares the cost of one",
                    with_commas(arena, old->tally.calls), with_commas(arena, new->tally.calls), change->event));
    if (result_counts_copies(old) || result_counts_copies(new))
        return;
    EACH (inlined, new->inlined)
        if (!strings_contain(old->inlined, *inlined))
            PUSH(arena, change->notes, format(arena, "newly inlined, so no longer counted there: %s", *inlined));
    EACH (inlined, old->inlined)
        if (!strings_contain(new->inlined, *inlined))
            PUSH(arena, change->notes, format(arena, "no longer inlined, so now counted there: %s", *inlined));
}

static bool differ_by_noise(const Result *old, const Result *new)
{
    return old->totals[0] != new->totals[0] &&
           intervals_overlap(interval_or_point(old->repeat.interval, old->totals[0]),
                             interval_or_point(new->repeat.interval, new->totals[0]));
}

/* If the times differ only by noise, just the functions whose calls changed are worth listing. */
static void allow_for_noise(Arena *arena, const Result *old, const Result *new, RegionChange *change)
{
    Count runs = MAX(MIN(old->repeat.interval.runs, new->repeat.interval.runs), 1);
    change->is_within_noise = differ_by_noise(old, new);
    if (change->is_within_noise)
        KEEP_THOSE(change->functions, function, function->calls.old != function->calls.new);
    else if (runs < ENOUGH_RUNS && change->total.old != change->total.new)
        PUSH(arena, change->notes,
             format(arena, "a side has only %s, so the change may be noise; measure both with --repeat 9",
                    counted(arena, runs, "run")));
}

/* Notes changes in the other heap events: the same bytes may come in more blocks, or be held for longer. Returns
 * whether any changed. */
static bool note_sparse_events(Arena *arena, const Result *old, const Result *new, RegionChange *change)
{
    Strings phrases = {0};
    for (size_t i = 0; i < new->events.count; i++) {
        const char *event = new->events.names[i];
        int before = events_find(&old->events, event);
        if (before < 0 || !event_traits(event).is_sparse || equal(event, change->event))
            continue;
        Change total = {old->totals[before], new->totals[i]};
        if (total.old != total.new)
            PUSH(arena, phrases,
                 format(arena, "%s %s → %s (%s)", event, amount_text(arena, total.old, event_unit(event)),
                        amount_text(arena, total.new, event_unit(event)), change_percent(arena, total)));
    }
    if (phrases.count)
        PUSH(arena, change->notes, format(arena, "other events that changed: %s", join(arena, phrases, ", ")));
    return phrases.count > 0;
}

static bool costs_nothing(const Result *result)
{
    return result->outline.functions.count == 0 && result->totals[0] == 0;
}

/* Whether own lines can be compared. A side with no cost has no lines, which does not prevent that. */
static bool know_own_lines(const Result *old, const Result *new)
{
    if (new->outline.own_functions.count)
        return old->outline.own_functions.count || costs_nothing(old);
    return old->outline.own_functions.count && costs_nothing(new) && !new->why_empty;
}

static bool fingerprint_item_differs(const Result *old, const Result *new, size_t item)
{
    Name before = old->fingerprint.items[item], now = new->fingerprint.items[item];
    return before && now && before != now;
}

static bool choose_side(Arena *arena, const Result *result, const char *event, Side *side, Error *error)
{
    *side = (Side){metric_find(arena, metrics_for(arena, &result->events), event, error), result->events.count};
    if (!side->metric)
        return FAIL(error, "region '%s' cannot be compared: %s", result->name, error->message);
    return !side->metric->is_rate || FAIL(error, "'%s' is a rate; compare one of the events that it is made of", event);
}

bool diff_region(Arena *arena, const Result *old, const Result *new, const char *event, RegionChange *change,
                 Error *error)
{
    const Result *either = new ? new : old;
    if (!either)
        return FAIL(error, "there is nothing to compare");
    Differ differ = {.arena = arena, .change = change};
    event = event ? event : either->events.names[0];
    if ((old && !choose_side(arena, old, event, &differ.old, error)) ||
        (new && !choose_side(arena, new, event, &differ.new, error)))
        return false;
    *change = (RegionChange){
        .name = either->name, .old = old, .new = new, .event = (new ? differ.new : differ.old).metric->name};
    change->unit = event_unit(change->event);
    change->total = (Change){old ? count_on(differ.old, old->totals) : 0, new ? count_on(differ.new, new->totals) : 0};
    change->calls = (Change){old ? old->tally.calls : 0, new ? new->tally.calls : 0};
    if (!old || !new) {
        change->status = old ? CHANGE_VANISHED : CHANGE_NEW;
        return true;
    }
    change->compares_calls = result_counts_inner_calls(old) && result_counts_inner_calls(new);
    SCRATCH(scratch);
    Table files = TABLE(Name, Name);
    if (old->outline.has_few_lines || new->outline.has_few_lines) {
        outline_own_files(&scratch, &old->outline, &files);
        outline_own_files(&scratch, &new->outline, &files);
        differ.pairing.files = &files;
    }
    differ.pairing.old_texts = old->outline.texts;
    differ.pairing.has_other_libraries = fingerprint_item_differs(old, new, FINGERPRINT_LIBC) ||
                                         fingerprint_item_differs(old, new, FINGERPRINT_COMPILER);
    change->set_aside = noise_in(old, new, change->event);
    differ.finds_renames = equal(old->events.names[0], new->events.names[0]);
    change->is_empty = old->why_empty && new->why_empty;
    diff_functions(&differ, old->outline.rows ? *old->outline.rows : old->outline.functions,
                   new->outline.rows ? *new->outline.rows : new->outline.functions);
    differ.is_of_own_lines = change->compares_own_lines = know_own_lines(old, new);
    if (differ.is_of_own_lines)
        diff_functions(&differ, old->outline.own_functions, new->outline.own_functions);
    diff_arrange(change, DIFF_BY_CHANGE, 0);
    add_notes(arena, old, new, change);
    if (change->unit == UNIT_NANOSECONDS && leading_traits(&new->events).is_noisy)
        allow_for_noise(arena, old, new, change);
    bool has_moved = change->total.old != change->total.new && !change->is_within_noise;
    has_moved |= note_sparse_events(arena, old, new, change);
    change->status = has_moved || change->functions.count ? CHANGE_CHANGED : CHANGE_SAME;
    return true;
}

const char *source_rows_caveat(const RegionChange *change)
{
    return !change->old->outline.source_functions.count != !change->new->outline.source_functions.count
               ? "only one side records inlined functions, so the other counts their cost in their callers"
               : NULL;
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
