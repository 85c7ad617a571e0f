#include "gate/obstacles.h"

#include "base/table.h"

static bool have_same_totals(const Result *old, const Result *new)
{
    for (size_t i = 0; i < new->events.count; i++) {
        int before = events_find(&old->events, new->events.names[i]);
        if (before >= 0 && old->totals[before] != new->totals[i])
            return false;
    }
    return true;
}

static bool lacks_copies_of(const Result *side, const Result *other)
{
    return other->tally.in_copies[0] > 0 && (side->inlined.count || side->is_inlining_unknown);
}

static bool copies_moved(const Result *old, const Result *new)
{
    return lacks_copies_of(old, new) || lacks_copies_of(new, old);
}

static Count cost_of_others(const Result *side, const Table *own)
{
    Count cost = 0;
    EACH (function, side->outline.functions)
        if (!table_get(own, &function->name))
            cost = count_sum(cost, function->self[0]);
    return cost;
}

/* What `reproducible` pins affects only the loader and libc, so this compares the cost outside the user's functions.
 * Times are exempt, since their noise is larger than the effect of any pin. */
static bool pins_moved(const Result *old, const Result *new)
{
    SCRATCH(arena);
    Table own = TABLE(Name, Name);
    table_add(&arena, &own, &(Name){intern(result_own_name(new))});
    const Result *sides[] = {old, new};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        EACH (function, sides[i]->outline.own_functions)
            table_add(&arena, &own, &function->name);
    return !leading_traits(&new->events).is_noisy && cost_of_others(old, &own) != cost_of_others(new, &own);
}

static bool is_either(const Result *old, const Result *new, Aspect aspect, const char *value)
{
    return method_is(&old->method, aspect, value) || method_is(&new->method, aspect, value);
}

static bool threads_moved(const Result *old, const Result *new)
{
    return old->tally.elsewhere.on_threads || new->tally.elsewhere.on_threads ||
           is_either(old, new, METHOD_THREADS, "all");
}

/* If the region's functions are followed into child programs, any work there shows up as a change in the region's
 * calls. */
static bool children_moved(const Result *old, const Result *new)
{
    bool calls_moved = old->tally.calls != new->tally.calls || new->tally.calls == UNKNOWN_CALLS;
    return old->tally.elsewhere.in_programs || new->tally.elsewhere.in_programs ||
           is_either(old, new, METHOD_CHILDREN, COUNTED) ||
           (calls_moved && is_either(old, new, METHOD_CHILDREN, FOLLOWED));
}

static bool peak_moved(const Result *old, const Result *new)
{
    int before = events_find(&old->events, "peak"), now = events_find(&new->events, "peak");
    return before >= 0 && now >= 0 && old->totals[before] != new->totals[now];
}

/* `moved` says whether a difference in the aspect may have changed the figures. If it is NULL, any change in a total is
 * put down to the aspect. */
static const struct {
    const char *subject;
    bool (*moved)(const Result *old, const Result *new);
} aspects[METHOD_ASPECTS] = {
    [METHOD_COPIES] = {"its inlined copies", copies_moved},
    [METHOD_PINS] = {"what `reproducible` pins", pins_moved},
    [METHOD_THREADS] = {"its threads", threads_moved},
    [METHOD_CHILDREN] = {"the programs that it starts", children_moved},
    [METHOD_WARM_UP] = {"its iterations of warm-up", NULL},
    [METHOD_PEAK] = {"whose peak counts", peak_moved},
    [METHOD_INNER] = {"its inner calls", NULL},
    [METHOD_CODE] = {"its function's code", NULL},
};

/* The old result's value of an aspect. Older files do not record the aspects for threads and children. Those releases
 * could not count work that a call hands to another thread or program, so if the new result has such work, the old one
 * is known to have left it out. */
static const char *aspect_before(const Result *old, const Result *new, Aspect aspect)
{
    const Elsewhere *work = &new->tally.elsewhere;
    bool has_handed_over =
        (aspect == METHOD_THREADS && work->on_threads > 0) || (aspect == METHOD_CHILDREN && work->in_programs > 0);
    if (old->method.aspects[aspect] || !old->method.aspects[METHOD_PINS] || !has_handed_over)
        return old->method.aspects[aspect];
    return aspect == METHOD_THREADS ? "own" : LEFT_OUT;
}

static Obstacle other_method(Arena *arena, const Limit *limit, const Result *old, const Result *new,
                             const char *old_title)
{
    if (have_same_totals(old, new))
        return (Obstacle){0};
    for (size_t i = 0; i < METHOD_ASPECTS; i++) {
        const char *before = aspect_before(old, new, i), *now = new->method.aspects[i];
        if (i == METHOD_PEAK && !limit_is_on(limit, "peak"))
            continue;
        if (before && now && !equal(before, now) && (!aspects[i].moved || aspects[i].moved(old, new)))
            return (Obstacle){aspects[i].subject,
                              format(arena,
                                     "region '%s' was measured by another method than in %s, and that moves its "
                                     "figures (%s: \"%s\" before, \"%s\" now)",
                                     new->name, old_title, aspects[i].subject, before, now),
                              false};
    }
    return (Obstacle){0};
}

static Obstacle earlier_loss(Arena *arena, const Limit *limit, const Result *old, const char *old_title)
{
    EACH (caveat, old->caveats)
        if (limit_is_barred_by(limit, caveat))
            return (Obstacle){
                caveat_kind_name(caveat->kind),
                format(arena, "in %s, %s", old_title, caveat_of_kind(arena, caveat->kind, old->name).text), false};
    return (Obstacle){0};
}

static Obstacle earlier_failure(Arena *arena, const Result *old, const char *old_title)
{
    return (Obstacle){
        "failed run",
        format(arena, "region '%s' cannot be compared with %s, whose counts may be partial", old->name, old_title),
        false};
}

/* Two of cargo's programs may have one name, and each a test of the same name. */
static Obstacle other_test(Arena *arena, const Result *old, const Result *new, const char *old_title)
{
    if (!equal_or_null(new->harness, "libtest") || !old->outline.own_functions.count)
        return (Obstacle){0};
    bool has_own_code = false;
    EACH (function, new->outline.own_functions) {
        if (!function->lines.count || equal(AT(function->lines, 0)->file, "???"))
            continue;
        has_own_code = true;
        EACH (known, old->outline.own_functions)
            if (function->name == known->name && function->file == known->file)
                return (Obstacle){0};
    }
    if (!has_own_code)
        return (Obstacle){0};
    return (Obstacle){
        "namesake",
        format(arena,
               "the test '%s' shares no function with the test of that name in %s, so it may be another program's",
               new->name, old_title),
        true};
}

static bool is_newly_inlined(const Result *old, const Result *new)
{
    EACH (place, new->inlined)
        if (!strings_contain(old->inlined, *place))
            return true;
    return false;
}

/* If a region does not count inlined copies, a call that becomes inlined drops out of it, along with its cost. */
static Obstacle hidden_calls(Arena *arena, const Result *old, const Result *new)
{
    Count before = old->tally.calls, now = new->tally.calls;
    if (result_counts_copies(new) && !new->is_inlining_unknown)
        return (Obstacle){0};
    if (old->tally.in_copies[0] > 0 && (new->is_inlining_unknown || !new->method.aspects[METHOD_COPIES]))
        return (Obstacle){"no copies",
                          format(arena,
                                 "the baseline counts the inlined copies in region '%s', and this run cannot: that "
                                 "needs debug information",
                                 new->name),
                          true};
    bool fell = before != UNKNOWN_CALLS && now != UNKNOWN_CALLS && now < before, fell_sharply = now <= before / 2;
    if (!fell || !(is_newly_inlined(old, new) || (fell_sharply && (new->inlined.count || new->is_inlining_unknown))))
        return (Obstacle){0};
    const char *cause = new->inlined.count ? "its function is inlined, which hides cost: mark it noinline"
                                           : "inlining, which would hide cost, cannot be ruled out: that needs debug "
                                             "information that profrun can read";
    return (Obstacle){cause,
                      format(arena, "the calls of region '%s' fell from %s to %s, and %s", new->name,
                             with_commas(arena, before), with_commas(arena, now), cause),
                      true};
}

Obstacle obstacle_between(Arena *arena, const Limit *limit, const Result *old, const Result *new,
                          const StoredRun *old_side, bool old_has_failed)
{
    const char *old_title = stored_run_title(arena, old_side);
    Obstacle obstacle = other_method(arena, limit, old, new, old_title);
    obstacle = obstacle.cause ? obstacle : earlier_loss(arena, limit, old, old_title);
    if (!obstacle.cause && old_has_failed)
        obstacle = earlier_failure(arena, old, old_title);
    /* The base of --against ran the same command, so its tests cannot be another program's. */
    if (!obstacle.cause && !old_side->record.base_commit)
        obstacle = other_test(arena, old, new, old_title);
    return obstacle.cause ? obstacle : hidden_calls(arena, old, new);
}
