#include "gate/limits.h"

#include <math.h>

#include "symbols/pattern.h"

enum { MAX_CULPRITS = 5, MAX_CULPRIT_LINES = 3 };

static bool is_on_event(const Limit *limit)
{
    return limit->kind == LIMIT_TOTAL || limit->kind == LIMIT_PER_CALL;
}

bool limit_fits(Arena *arena, const Limit *limit, const Events *events, Error *error)
{
    if (!is_on_event(limit))
        return true;
    const Metric *metric = metric_find(arena, metrics_for(arena, events), limit->name, error);
    if (!metric)
        return FAIL_AT(error, limit->subject.place, "%s\n  a limit is on EVENT, EVENT/call, calls or calls(FUNCTION)",
                       error->message);
    return !metric->is_rate ||
           FAIL_AT(error, limit->subject.place, "'%s' is a rate; limit the misses that it counts", metric->name);
}

static Count calls_of(Arena *arena, const Outline *outline, const char *name, Strings aliases)
{
    Pattern pattern = pattern_compile(arena, name);
    Count calls[MATCH_WHOLE + 1] = {0}, by_alias = 0;
    EACH (function, outline->functions) {
        Count *sum =
            strings_contain(aliases, function->name) ? &by_alias : &calls[pattern_match_name(&pattern, function->name)];
        *sum = count_sum(*sum, function->calls);
    }
    Match best = MATCH_WHOLE;
    while (best > MATCH_PAST_INLINE_NAMESPACE && calls[best] == 0)
        best--;
    return count_sum(by_alias, calls[best]);
}

static bool measure(Arena *arena, const Limit *limit, Strings aliases, const Outline *outline, long double *value,
                    Error *error)
{
    if (!is_on_event(limit)) {
        *value = limit->kind == LIMIT_CALLS ? outline->calls : calls_of(arena, outline, limit->name, aliases);
        return true;
    }
    const Metric *metric = metric_find(arena, metrics_for(arena, &outline->events), limit->name, error);
    if (!metric)
        return FAIL(error, "the limit '%s' on region '%s' cannot be checked: %s", limit->subject.text, outline->name,
                    error->message);
    *value = metric_count(metric, outline->totals, outline->events.count);
    if (limit->kind == LIMIT_PER_CALL)
        *value = (*value - metric_count(metric, outline->in_copies, outline->events.count)) / MAX(outline->calls, 1);
    return true;
}

static const char *figure(Arena *arena, long double value)
{
    bool is_whole = value == floorl(value) || value >= 1000;
    return is_whole ? with_commas(arena, llroundl(value)) : format(arena, "%.2Lf", value);
}

static const char *describe_growth(Arena *arena, const FunctionChange *function)
{
    Text text = {.arena = arena};
    text_add(&text, function->name);
    if (function->old_name)
        text_printf(&text, " (renamed from %s)", function->old_name);
    text_printf(&text, ": +%s (%s)", with_commas(arena, change_delta(function->self)),
                change_percent(arena, function->self));
    size_t shown = 0;
    EACH (line, function->lines)
        if (change_delta(line->self) > 0 && shown++ < MAX_CULPRIT_LINES)
            text_printf(&text, "%s %s:%lld +%s", shown == 1 ? ", at" : ",", line->file, (long long)line->line,
                        with_commas(arena, change_delta(line->self)));
    return text_string(&text);
}

static void name_own_lines(Arena *arena, const RegionChange *change, bool has_baseline, Strings *culprits)
{
    Count largest = 0;
    EACH (line, change->own_lines) {
        Count growth = change_delta(line->cost);
        largest = MAX(largest, growth);
        if (growth <= 0 || growth < largest / 100 || culprits->count >= MAX_CULPRITS)
            continue;
        const char *led_to = has_baseline ? line->led_to : replaced(arena, line->led_to, " 0 → ", " ");
        PUSH(arena, *culprits,
             format(arena, "%s  %s%s  %s%s(in %s)", own_place(arena, line->file, line->line), has_baseline ? "+" : "",
                    with_commas(arena, growth), led_to, *led_to ? "  " : "", brief_name(arena, line->function)));
    }
}

/* With no baseline, every function has grown from nothing, so the most expensive are named. */
static void name_culprits(Arena *arena, const Outline *old, const Outline *new, LimitResult *result)
{
    Outline nothing = {.name = new->name, .events = new->events, .calls = UNKNOWN_CALLS};
    Outline sides[] = {old ? *old : nothing, *new};
    /* Where both sides know what is inlined, that is blamed, and not its host. */
    bool knows_source = new->own_functions.count && (!old || old->own_functions.count);
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        sides[i].rows = knows_source && sides[i].source_functions.count ? &sides[i].source_functions : NULL;
    RegionChange change;
    Error ignored;
    if (!is_on_event(result->limit) ||
        !diff_region(arena, &sides[0], &sides[1], result->limit->name, &change, &ignored))
        return;
    name_own_lines(arena, &change, old != NULL, &result->culprits);
    size_t limit = result->culprits.count + MAX_CULPRITS;
    EACH (function, change.functions)
        if (change_delta(function->self) > 0 && result->culprits.count < limit)
            PUSH(arena, result->culprits,
                 old ? describe_growth(arena, function)
                     : format(arena, "%s: %s", function->name, with_commas(arena, function->self.new)));
}

static bool has_only_copies(const Outline *outline)
{
    return outline->calls == 0 && outline->in_copies[0] > 0;
}

static const char *why_unchecked(const Limit *limit, const Outline *old, const Outline *new)
{
    if (limit->relative && !old)
        return "it is relative, and there is no baseline to compare with (--baseline)";
    bool uses_old = limit->relative;
    if (limit->kind == LIMIT_FUNCTION_CALLS &&
        (new->inner_calls_are_bounds || (uses_old && old->inner_calls_are_bounds)))
        return "the call counts inside this region are only upper bounds";
    if ((limit->kind == LIMIT_CALLS || limit->kind == LIMIT_PER_CALL) &&
        (new->calls == UNKNOWN_CALLS || (uses_old && old->calls == UNKNOWN_CALLS)))
        return "the number of calls is not known";
    if (limit->kind == LIMIT_PER_CALL && (has_only_copies(new) || (uses_old && has_only_copies(old))))
        return "its function ran only as inlined copies, which have no calls to count; limit the total, or mark it "
               "noinline";
    return NULL;
}

bool limit_check(Arena *arena, const Limit *limit, Strings aliases, const Outline *old, const Outline *new,
                 LimitResult *result, Error *error)
{
    *result = (LimitResult){new->name, limit, RESULT_UNCHECKED, .text = why_unchecked(limit, old, new)};
    if (result->text)
        return true;
    long double before = 0, now;
    if (!measure(arena, limit, aliases, new, &now, error) ||
        (limit->relative && !measure(arena, limit, aliases, old, &before, error)))
        return false;
    bool exceeded =
        limit->relative ? (now - before) * 100 > before * limit->amount * (1 + 1e-15L) : now > limit->amount;
    result->ratio = (double)(now / MAX(limit->relative ? before : limit->amount, 1));
    result->kind = exceeded ? RESULT_EXCEEDED : RESULT_HELD;
    result->text = format(arena, "%s is %s", limit->subject.text, figure(arena, now));
    if (limit->relative)
        result->text = format(arena, "%s, against %s in the baseline%s", result->text, figure(arena, before),
                              before > 0 ? format(arena, " (%+.2Lf%%)", 100 * (now - before) / before) : "");
    result->text = format(arena, "%s; the limit is %s", result->text, limit->bound);
    if (!exceeded && limit->kind == LIMIT_CALLS && new->in_copies[0] > 0)
        *result = (LimitResult){
            new->name, limit, RESULT_UNCHECKED,
            .text = format(arena, "%s, but inlined copies ran too, and those cannot be counted", result->text)};
    if (exceeded && limit->kind == LIMIT_TOTAL && new->in_copies[0] > 0 && !(limit->relative && old->counts_copies))
        result->text = format(arena, "%s; %s %s of it is in inlined copies", result->text,
                              with_commas(arena, new->in_copies[0]), new->events.names[0]);
    if (exceeded)
        name_culprits(arena, old, new, result);
    return true;
}
