#include "gate/limits.h"

#include <math.h>
#include <strings.h>

#include "gate/noise.h"
#include "symbols/pattern.h"

static bool is_on_event(const Limit *limit)
{
    return limit->kind == LIMIT_TOTAL || limit->kind == LIMIT_PER_CALL;
}

static bool check_unit(const Limit *limit, Unit unit, Error *error)
{
    static const char *const kinds[] = {"a count", "a size", "a time"};
    return limit->unit == UNIT_NONE || limit->unit == unit ||
           FAIL_AT(error, limit->subject.place, "'%s' is %s, and its limit, %s, is %s", limit->subject.text,
                   kinds[unit], limit->bound, kinds[limit->unit]);
}

bool limit_is_on(const Limit *limit, const char *event)
{
    return is_on_event(limit) && strcasecmp(limit->name, event) == 0;
}

bool limit_is_on_heap(const Limit *limit)
{
    Events heap = events_from(HEAP_EVENTS);
    return (is_on_event(limit) || limit->kind == LIMIT_GROWTH) && events_find(&heap, limit->name) >= 0;
}

bool limit_is_barred_by(const Limit *limit, const Caveat *caveat)
{
    /* An upper bound that is within a maximum proves that the true figure is too. */
    if (caveat->kind == LOST_BOUNDARY)
        return limit->relative || limit->kind == LIMIT_PER_CALL || limit->kind == LIMIT_GROWTH;
    return caveat_is_loss(caveat) && (caveat->kind != LOST_ALLOCATIONS || limit_is_on_heap(limit));
}

bool limit_lacks_work(const Limit *limit, const Result *result)
{
    EACH (caveat, result->caveats)
        if (limit_is_barred_by(limit, caveat))
            return true;
    return result_failed(result);
}

static bool check_method(const Limit *limit, const Method *method, Error *error)
{
    if (limit_is_on(limit, "peak") && limit->kind == LIMIT_PER_CALL)
        return FAIL_AT(error, limit->subject.place, "a peak is not a sum over calls, so there is no '%s'; limit 'peak'",
                       limit->subject.text);
    if (limit_is_on(limit, "peak") && method_is(method, METHOD_PEAK, PROGRAMS_PEAK))
        return FAIL_AT(
            error, limit->subject.place,
            "DHAT knows only what a region held at the whole program's peak, which may be nothing, so 'peak' "
            "cannot be limited\n  measure with profgrind, by `events: [heap]`");
    return !limit_is_on(limit, "ns") || !method_is_traced(method) ||
           FAIL_AT(error, limit->subject.place,
                   "'%s' is a traced time, which includes the engine's work at each inner call, so it cannot be "
                   "limited\n  %s",
                   limit->subject.text,
                   method_is(method, METHOD_INNER, HOOKED)
                       ? "build the program without -pg and -finstrument-functions"
                       : "set `inner: no`, and keep `stacks` and limits on inner calls for another run");
}

static bool growth_limit_fits(Arena *arena, Limit limit, const Events *events, const Method *method, Error *error)
{
    limit.kind = LIMIT_TOTAL;
    limit.name = *limit.name ? limit.name : events->names[0];
    if (event_traits(limit.name).is_noisy)
        return FAIL_AT(error, limit.subject.place,
                       "a time varies too much to show an order, so its growth cannot be limited\n  measure with the "
                       "default engine");
    return limit_fits(arena, &limit, events, method, error);
}

bool limit_fits(Arena *arena, const Limit *limit, const Events *events, const Method *method, Error *error)
{
    if (limit->kind == LIMIT_GROWTH)
        return growth_limit_fits(arena, *limit, events, method, error);
    if (limit->kind != LIMIT_TOTAL && leading_traits(events).is_sparse)
        return FAIL_AT(error, limit->subject.place,
                       "a heap profile counts no calls, so it has no '%s'; limit one of: %s\n  or use `events: [heap]` "
                       "instead of that profile",
                       limit->subject.text, events_text(arena, events));
    if (!is_on_event(limit))
        return check_unit(limit, UNIT_NONE, error);
    const Metric *metric = metric_find(arena, metrics_for(arena, events), limit->name, error);
    if (!metric)
        return FAIL_AT(error, limit->subject.place,
                       "%s\n  a limit is on EVENT, EVENT/call, calls, calls(FUNCTION), growth or growth(EVENT)",
                       error->message);
    if (metric->is_rate)
        return FAIL_AT(error, limit->subject.place, "'%s' is a rate; limit the misses that it counts", metric->name);
    return check_unit(limit, metric->unit, error) && check_method(limit, method, error);
}

static Count calls_of(Arena *arena, const Result *side, const char *name, Strings aliases)
{
    Pattern pattern = pattern_compile(arena, name);
    Count calls[MATCH_WHOLE + 1] = {0}, by_alias = 0;
    EACH (function, side->outline.functions) {
        Count *sum =
            strings_contain(aliases, function->name) ? &by_alias : &calls[pattern_match_name(&pattern, function->name)];
        *sum = count_sum(*sum, function->calls);
    }
    Match best = MATCH_WHOLE;
    while (best > MATCH_PAST_INLINE_NAMESPACE && calls[best] == 0)
        best--;
    return count_sum(by_alias, calls[best]);
}

/* The limited figure on one side of the comparison. */
typedef struct {
    long double value, lowest, highest; /* they differ only for a time that has an interval */
    Unit unit;
} Figure;

static bool measure(Arena *arena, const Limit *limit, Strings aliases, const Result *side, Figure *figure, Error *error)
{
    if (!is_on_event(limit)) {
        Count calls = limit->kind == LIMIT_CALLS ? side->tally.calls : calls_of(arena, side, limit->name, aliases);
        *figure = (Figure){calls, calls, calls, UNIT_NONE};
        return true;
    }
    const Metric *metric = metric_find(arena, metrics_for(arena, &side->events), limit->name, error);
    if (!metric)
        return FAIL(error, "the limit '%s' on region '%s' cannot be checked: %s", limit->subject.text, side->name,
                    error->message);
    long double value = metric_count(metric, side->totals, side->events.count);
    if (limit->kind == LIMIT_PER_CALL)
        value = (value - metric_count(metric, side->tally.in_copies, side->events.count)) / MAX(side->tally.calls, 1);
    Interval noise = side->repeat.interval;
    *figure = (Figure){value, value, value, metric->unit};
    if (metric->unit == UNIT_NANOSECONDS && noise.median)
        *figure = (Figure){value, value * noise.low / noise.median, value * noise.high / noise.median, metric->unit};
    return true;
}

/* A size is shown with every digit, since it may exceed its limit by a single byte. */
static const char *figure_text(Arena *arena, Figure figure)
{
    if (figure.value != floorl(figure.value) && figure.value < 1000)
        return format(arena, "%.2Lf%s%s", figure.value, figure.unit ? " " : "", unit_name(figure.unit));
    return (figure.unit == UNIT_BYTES ? exact_amount_text : amount_text)(arena, llroundl(figure.value), figure.unit);
}

static const char *why_calls_are_unknown(const Result *side)
{
    if (side->inner_calls_are_bounds)
        return "the call counts inside this region are only upper bounds";
    if (method_is(&side->method, METHOD_INNER, LEFT_OUT) || method_is(&side->method, METHOD_INNER, HOOKED))
        return "with `inner: no`, those calls were not counted";
    return side->inner_calls_are_unknown ? "its file records no calls" : NULL;
}

static const char *why_side_cannot_answer(const Limit *limit, const Result *side)
{
    if (limit->kind == LIMIT_FUNCTION_CALLS)
        return why_calls_are_unknown(side);
    if (limit->kind != LIMIT_TOTAL && side->tally.calls == UNKNOWN_CALLS)
        return "the number of calls is not known";
    if (limit->kind == LIMIT_PER_CALL && result_has_only_copies(side))
        return "its function ran only as inlined copies, which have no calls to count; limit the total, or mark it "
               "noinline";
    return NULL;
}

static const char *why_undecided(Arena *arena, const Limit *limit, Strings aliases, const Result *old,
                                 const Result *new)
{
    bool is_proved_by_bound = limit->kind == LIMIT_FUNCTION_CALLS && !limit->relative &&
                              new->inner_calls_are_bounds &&calls_of(arena, new, limit->name, aliases) <= limit->amount;
    const char *why = is_proved_by_bound ? NULL : why_side_cannot_answer(limit, new);
    return why || !limit->relative ? why : why_side_cannot_answer(limit, old);
}

static bool may_have_other_name(Arena *arena, const Limit *limit, Strings aliases, const Result *new)
{
    return limit->kind == LIMIT_FUNCTION_CALLS && new->lacks_aliases &&
           !aliases.count &&calls_of(arena, new, limit->name, aliases) == 0;
}

/* The C library's headers wrap functions such as memcpy in inline functions of the same name, which call the real one.
 * So an unscoped name counts only if it is the user's. */
static bool ran_inlined(Arena *arena, const Result *side, const char *name)
{
    Pattern pattern = pattern_compile(arena, name);
    Match best = MATCH_NONE;
    bool has_copies = false;
    EACH (function, side->outline.source_functions) {
        Match match = pattern_match_name(&pattern, function->name);
        if (!match || match < best)
            continue;
        bool is_wrapper = !strstr(function->name, "::");
        EACH (own, side->outline.own_functions)
            is_wrapper &= own->name != function->name;
        has_copies = (has_copies && match == best) || (function->has_copies && !is_wrapper);
        best = match;
    }
    return has_copies;
}

/* An inlined copy has no calls to count. NULL if none ran. */
static const char *remedy_for_copies(Arena *arena, const Limit *limit, const Result *side)
{
    if (limit->kind == LIMIT_CALLS && side->tally.in_copies[0] > 0)
        return "mark the function noinline, or set `inlined: no` to limit only its real calls";
    return limit->kind == LIMIT_FUNCTION_CALLS && ran_inlined(arena, side, limit->name)
               ? "mark the function noinline, or limit a function that it calls"
               : NULL;
}

/* Whether the excess of a time may be noise. For an ordinary relative limit, the two intervals must overlap. For a
 * limit that demands a fall, an unchanged time must not pass, so the new interval must reach the reduced bound. */
static bool may_be_noise(const Limit *limit, Figure before, Figure now)
{
    return now.lowest <= (limit->relative ? before.highest * (1 + MIN(limit->amount, 0) / 100) : limit->amount);
}

static const char *describe_figures(Arena *arena, const Limit *limit, Figure before, Figure now, long double noise)
{
    Text text = {.arena = arena};
    text_printf(&text, "%s is %s", limit->subject.text, figure_text(arena, now));
    if (limit->relative)
        text_printf(&text, ", against %s in the baseline", figure_text(arena, before));
    if (before.value > 0)
        text_printf(&text, " (%+.2Lf%%)", 100 * (now.value - before.value) / before.value);
    if (before.value > 0 && noise != 0)
        text_printf(&text, ", or %+.2Lf%% without what is set aside",
                    100 * (now.value - noise - before.value) / before.value);
    text_printf(&text, "; the limit is %s", limit->bound);
    return text_string(&text);
}

/* Some of a region's noise may be in inlined copies, which a limit per call leaves out. */
static long double noise_for(const Limit *limit, const Result *old, const Result *new, long double rise)
{
    long double noise = limit->relative && is_on_event(limit) ? noise_in(old, new, limit->name) : 0;
    if (limit->kind != LIMIT_PER_CALL)
        return noise;
    noise /= MAX(new->tally.calls, 1);
    return new->tally.in_copies[0] > 0 ? fminl(fmaxl(noise, fminl(rise, 0)), fmaxl(rise, 0)) : noise;
}

bool limit_check(Arena *arena, const Limit *limit, LimitSetting setting, const Result *old, const Result *new,
                 LimitResult *result, Error *error)
{
    Strings aliases = setting.aliases;
    if (!limit_fits(arena, limit, &new->events, &new->method, error))
        return false;
    bool lacks_baseline = limit->relative && !old;
    const char *undecided = lacks_baseline ? NULL : why_undecided(arena, limit, aliases, old, new);
    const char *why =
        lacks_baseline ? "it is relative, and there is no baseline to compare with (--baseline)"
        : undecided    ? undecided
        : may_have_other_name(arena, limit, aliases, new)
            ? "no function of that name ran, but one may have under another name, which this file does not record"
            : NULL;
    *result = (LimitResult){new->name, limit, undecided ? RESULT_UNDECIDED : RESULT_UNCHECKED, why, .cause = why};
    if (why)
        return true;
    Figure before = {0}, now;
    if (!measure(arena, limit, aliases, new, &now, error) ||
        (limit->relative && !measure(arena, limit, aliases, old, &before, error)))
        return false;
    long double noise = noise_for(limit, old, new, now.value - before.value), rise = now.value - noise - before.value;
    Count ignored =
        MAX(setting.ignored_rise, limit->relative && limit_is_on(limit, "Ir") ? interpreter_noise(old, new) : 0);
    bool is_slight = rise > 0 && rise < ignored && limit->amount >= 0;
    bool is_over = limit->relative ? rise * 100 > before.value * limit->amount * (1 + 1e-15L) && !is_slight
                                   : now.value > limit->amount;
    result->is_within_noise = is_over && now.unit == UNIT_NANOSECONDS && may_be_noise(limit, before, now);
    bool exceeded = is_over && !result->is_within_noise;
    result->ratio = (double)((now.value - noise) / MAX(limit->relative ? before.value : limit->amount, 1));
    result->kind = exceeded ? RESULT_EXCEEDED : RESULT_HELD;
    result->text = describe_figures(arena, limit, before, now, noise);
    if (result->is_within_noise)
        result->text = format(arena, "%s, and the excess is within noise", result->text);
    const char *remedy = exceeded ? NULL : remedy_for_copies(arena, limit, new);
    if (remedy)
        *result = (LimitResult){
            new->name, limit, RESULT_UNDECIDED,
            format(arena, "%s, but inlined copies ran too, and those cannot be counted; %s", result->text, remedy),
            .cause = "copies"};
    if (exceeded && limit->kind == LIMIT_TOTAL && new->tally.in_copies[0] > 0 &&
        !leading_traits(&new->events).is_sparse && !(limit->relative && result_counts_copies(old)))
        result->text = format(arena, "%s; %s %s of it is in inlined copies", result->text,
                              with_commas(arena, new->tally.in_copies[0]), new->events.names[0]);
    if (exceeded && is_on_event(limit))
        result->culprits = blame(arena, old, new, limit->name);
    return true;
}
