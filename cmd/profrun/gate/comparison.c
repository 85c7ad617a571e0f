#include "gate/comparison.h"

#include <strings.h>

#include "gate/matching.h"

/* A region's own limit replaces the profile's on the same thing. */
static Limits limits_of(Arena *arena, const Profile *profile, const Snapshot *snapshot, const Outline *outline)
{
    Limits limits = {0};
    if (!profile)
        return limits;
    const char *name = outline->group ? outline->group : region_name_in_profile(outline->name, snapshot->has_cases);
    EACH (region, profile->regions)
        if (equal(region->name.text, name))
            EACH (limit, region->limits)
                PUSH(arena, limits, *limit);
    size_t own = limits.count;
    EACH (limit, profile->limits) {
        bool is_replaced = false;
        for (size_t i = 0; i < own; i++)
            is_replaced |= limits.items[i].kind == limit->kind && strcasecmp(limits.items[i].name, limit->name) == 0;
        if (!is_replaced)
            PUSH(arena, limits, *limit);
    }
    return limits;
}

static void note_gap(Arena *arena, Comparison *comparison, bool matters, const char *gap)
{
    Strings *list = matters ? &comparison->gaps : &comparison->notes;
    PUSH(arena, *list, gap);
}

/* Counts that lack a part of the work would be under any limit. */
static const char *why_partial(Arena *arena, const Snapshot *old, const Snapshot *new)
{
    if (new->is_partial)
        return format(arena, "the run in %s failed or lacks a part, so its counts may be partial",
                      snapshot_title(arena, new));
    if (old && new->is_one_rank && !old->is_one_rank)
        return format(arena, "%s is one rank, and %s is a whole job; compare the result of `profrun merge`", new->path,
                      old->path);
    return NULL;
}

static bool is_newly_inlined(const Outline *old, const Outline *new)
{
    EACH (place, new->inlined)
        if (!strings_contain(old->inlined, *place))
            return true;
    return false;
}

/* A call that is now inlined leaves the region, and takes its cost along. NULL if that can be ruled out. */
static const char *why_calls_may_be_hidden(Arena *arena, const Outline *old, const Outline *new)
{
    if (old && old->in_copies[0] > 0 && !new->failed && (!new->counts_copies || new->is_inlining_unknown))
        return format(arena,
                      "the baseline counts the inlined copies in region '%s', and this run cannot: that takes debug "
                      "information, and no `inlined: no`; if that is meant, save the baseline again",
                      new->name);
    if (new->counts_copies && !new->is_inlining_unknown)
        return NULL;
    if (!old || old->calls == UNKNOWN_CALLS || new->calls == UNKNOWN_CALLS || new->calls >= old->calls || new->failed)
        return NULL;
    bool fell_sharply = new->calls <= old->calls / 2;
    if (!is_newly_inlined(old, new) && !(fell_sharply && (new->inlined.count || new->is_inlining_unknown)))
        return NULL;
    return format(arena,
                  "the calls of region '%s' fell from %s to %s, and %s; if the fall is meant, save the baseline again",
                  new->name, with_commas(arena, old->calls), with_commas(arena, new->calls),
                  new->inlined.count ? "its function is inlined, which hides cost: mark it noinline"
                                     : "inlining, which would hide cost, cannot be ruled out: that takes debug "
                                       "information that profrun can read");
}

/* A baseline from before copies counted lists those that it left out. Unless calls have become copies since, the real
 * calls are what compares with it. */
static bool left_out_same_copies(const Outline *old, const Outline *new)
{
    return old && !old->counts_copies && old->inlined.count && new->in_copies[0] > 0 && new->calls >= old->calls &&
           old->calls != UNKNOWN_CALLS;
}

static Outline without_copies(const Outline *outline)
{
    Outline real = *outline;
    for (size_t event = 0; event < real.events.count; event++) {
        real.totals[event] -= real.in_copies[event];
        real.in_copies[event] = 0;
    }
    return real;
}

static void note_copies(Arena *arena, Comparison *comparison, const Outline *old, const Outline *new)
{
    Count rise = new->totals[0] - old->totals[0], copies = new->in_copies[0];
    PUSH(arena, comparison->notes,
         format(arena,
                "region '%s': %s %s of its inlined copies, which count now, and which %s leaves out. Relative limits "
                "hold only its real calls, until you save the baseline again",
                new->name, rise <= copies ? "the rise is only the" : "a part of the rise is the",
                format(arena, "%s %s", with_commas(arena, copies), new->events.names[0]), comparison->old->path));
}

/* cargo runs several programs with one baseline, and each may have a test of the same name. */
static const char *why_not_the_same_test(Arena *arena, const Comparison *comparison, const Outline *old,
                                         const Outline *new)
{
    const char *harness = comparison->new->harness;
    if (!harness || !equal(harness, "libtest") || !old || !comparison->old->is_baseline)
        return NULL;
    bool has_own_code = false;
    EACH (function, new->own_functions) {
        if (equal(AT(function->lines, 0)->file, "???"))
            continue;
        has_own_code = true;
        EACH (known, old->own_functions)
            if (function->name == known->name && function->file == known->file)
                return NULL;
    }
    if (!has_own_code || !old->own_functions.count)
        return NULL;
    return format(arena,
                  "the test '%s' shares no function with its namesake in %s; if two programs have a test of that name, "
                  "rename one, and in any case save the baseline again",
                  new->name, comparison->old->path);
}

static bool judge(Arena *arena, Comparison *comparison, ComparisonOptions options, const Outline *old,
                  const Outline *new, Error *error)
{
    Limits limits = limits_of(arena, options.profile, comparison->new, new);
    bool needs_baseline = false, lacks_work = new->failed || comparison->is_partial;
    const char *doubt = why_not_the_same_test(arena, comparison, old, new);
    doubt = doubt ? doubt : why_calls_may_be_hidden(arena, old, new);
    bool compares_real_calls = left_out_same_copies(old, new);
    Outline real = without_copies(new);
    if (compares_real_calls)
        note_copies(arena, comparison, old, new);
    EACH (limit, limits) {
        LimitResult result;
        needs_baseline |= limit->relative;
        if (limit->relative && comparison->old && !old)
            continue;
        if (limit->kind == LIMIT_FUNCTION_CALLS && !fingerprint_sees_inner_calls(&comparison->new->fingerprint)) {
            PUSH(arena, comparison->results,
                 (LimitResult){new->name, limit, RESULT_UNCHECKED,
                               .text = "with `inner: no`, those calls were not counted"});
            continue;
        }
        Strings aliases = aliases_of_function(comparison->new->aliases, limit->name);
        if (!limit_check(arena, limit, aliases, old, limit->relative && compares_real_calls ? &real : new, &result,
                         error))
            return false;
        /* Otherwise a change that gets its function inlined would end the limit for good. */
        if (limit->kind == LIMIT_PER_CALL && limit->relative && old && old->calls > 0 && new->calls == 0 &&
            new->in_copies[0] > 0) {
            PUSH(arena, comparison->gaps, format(arena, "region '%s': %s", new->name, result.text));
            continue;
        }
        if (result.is_within_noise)
            PUSH(arena, comparison->notes, format(arena, "region '%s': %s", new->name, result.text));
        if (result.kind == RESULT_EXCEEDED || !(lacks_work || (doubt && limit->relative)))
            PUSH(arena, comparison->results, result);
    }
    if (doubt && needs_baseline)
        PUSH(arena, comparison->gaps, doubt);
    if (new->failed && limits.count)
        PUSH(arena, comparison->gaps, format(arena, "region '%s' measured nothing", new->name));
    else if (old && outline_is_empty(new) && !outline_is_empty(old))
        PUSH(arena, comparison->notes, format(arena, "region '%s' measured nothing this time", new->name));
    if (comparison->old && !old && !options.allows_new)
        note_gap(arena, comparison, needs_baseline,
                 format(arena, "region '%s' is missing from %s; save the baseline again, or use --allow-new", new->name,
                        comparison->old->path));
    return true;
}

/* A change may well mend a test, and then has nothing to be held to there. But a base that fails everywhere is more
 * likely to lack an input, and would let every change pass. */
static void note_failed_base(Arena *arena, Comparison *comparison, bool has_limits)
{
    size_t partial = 0;
    const Snapshot *base = comparison->old;
    EACH (region, base->regions)
        partial += region->is_partial;
    bool has_whole_regions = partial < base->regions.count && (partial || base->has_cases);
    note_gap(arena, comparison, has_limits && !has_whole_regions,
             format(arena, "on %s, %s, so %s", snapshot_title(arena, base), base->failure,
                    has_whole_regions ? "that part counts as new" : "there is nothing whole to compare with"));
}

static Name without_figures(const char *text)
{
    SCRATCH(arena);
    Text kept = {.arena = &arena};
    for (; *text; text++)
        if (!is_digit(*text) && *text != ',')
            text_add_char(&kept, *text);
    return intern(text_string(&kept));
}

/* Nobody has seen these yet, but most say what the work tree's do. */
static void note_warnings_of_base(Arena *arena, Comparison *comparison)
{
    SCRATCH(scratch);
    Table said = TABLE(Name, Name);
    EACH (warning, comparison->new->warnings)
        table_add(&scratch, &said, &(Name){without_figures(*warning)});
    EACH (warning, comparison->old->warnings)
        if (!table_get(&said, &(Name){without_figures(*warning)}))
            PUSH(arena, comparison->notes,
                 format(arena, "on %s: %s", snapshot_title(arena, comparison->old), *warning));
}

static void note_sides(Arena *arena, Comparison *comparison, bool has_limits)
{
    const Snapshot *old = comparison->old, *new = comparison->new;
    if (old)
        comparison->notes = fingerprint_differences(arena, &old->fingerprint, &new->fingerprint);
    for (size_t i = 0; old && i < old->file_warnings.count; i++)
        PUSH(arena, comparison->notes, old->file_warnings.items[i]);
    if (old && old->base_commit)
        note_warnings_of_base(arena, comparison);
    EACH (warning, new->file_warnings)
        strings_add_once(arena, &comparison->notes, *warning);
    if (old && old->is_partial && old->base_commit)
        note_failed_base(arena, comparison, has_limits);
    else if (old && old->is_partial)
        PUSH(arena, comparison->notes, why_partial(arena, NULL, old));
    const char *why = why_partial(arena, old, new);
    comparison->is_partial = why != NULL;
    if (why && (old || has_limits))
        note_gap(arena, comparison, has_limits, why);
}

static size_t count_failures(const Comparison *comparison, size_t first_result)
{
    size_t count = comparison->gaps.count;
    for (size_t i = first_result; i < comparison->results.count; i++)
        count += comparison->results.items[i].kind == RESULT_EXCEEDED;
    return count;
}

static void note_vanished(Arena *arena, Comparison *comparison, const Outline *region, bool has_limits)
{
    if (!comparison->old->base_commit)
        note_gap(arena, comparison, has_limits,
                 format(arena,
                        "region '%s' of %s is missing from the new run; if that is meant, save the baseline again",
                        region->name, comparison->old->path));
}

bool compare(Arena *arena, const Snapshot *old, const Snapshot *new, ComparisonOptions options, Comparison *comparison,
             Error *error)
{
    *comparison = (Comparison){.old = old, .new = new};
    bool has_limits = options.profile && profile_has_limits(options.profile);
    options.is_selection |= new->harness &&new->is_selection;
    options.allows_new |= old && old->base_commit;
    note_sides(arena, comparison, has_limits);
    RegionPairs pairs = match_regions(arena, old, new, options.allows_new && !options.is_selection);
    EACH (pair, pairs) {
        size_t gaps = comparison->gaps.count, results = comparison->results.count;
        if (!pair->new &&options.is_selection)
            continue;
        RegionChange change = {0};
        if ((old && !diff_region(arena, pair->old, pair->new, options.event, &change, error)) ||
            (pair->new && !judge(arena, comparison, options, pair->old, pair->new, error)))
            return false;
        if (!pair->new)
            note_vanished(arena, comparison, pair->old, has_limits);
        change.old_name = pair->is_renamed ? pair->old->name : NULL;
        change.fails = count_failures(comparison, results) > gaps || (pair->new && pair->new->is_partial);
        if (old)
            PUSH(arena, comparison->regions, change);
    }
    return true;
}

bool comparison_fails(const Comparison *comparison)
{
    return count_failures(comparison, 0) > 0;
}
