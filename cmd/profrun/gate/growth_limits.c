#include "gate/growth_limits.h"

#include "gate/health.h"
#include "gate/region_limits.h"
#include "gate/risen_orders.h"

enum { MAX_LINES_NAMED = 5 };

/* Where no order fits, the result is unchecked, with the reason. */
static bool check_limit(Arena *arena, const Limit *limit, const StoredRun *run, const Family *family,
                        LimitResult *result, Error *error)
{
    const Result *largest = largest_member(family);
    Growth growth;
    if (!limit_fits(arena, limit, &largest->events, &largest->method, error) ||
        !family_growth(arena, run, family, limit->name, &growth, error))
        return false;
    bool is_exceeded = growth.fit.least > limit->order;
    *result = (LimitResult){family->name, limit, RESULT_UNCHECKED, growth.problem, .cause = growth.problem};
    if (growth.problem && !is_exceeded)
        return true;
    result->kind = is_exceeded ? RESULT_EXCEEDED : RESULT_HELD;
    result->ratio = 1.0 + growth.fit.least - limit->order;
    result->text = format(arena, "%s %s; the limit is %s", limit->name, fit_verb(arena, growth.fit),
                          growth_order_name(limit->order));
    result->explanation = is_exceeded ? growth.problem : NULL;
    EACH (line, growth.lines)
        if (line->fit.least > limit->order && result->culprits.count < MAX_LINES_NAMED)
            PUSH(arena, result->culprits,
                 (Culprit){.file = equal(line->place.file, "???") ? NULL : outline_file(line->place.file),
                           .function = line->place.function,
                           .line = (int64_t)line->place.line,
                           .text = growing_line_source(run, line),
                           .summary = growing_line_text(arena, &growth, line)});
    return true;
}

static bool has_growth_limit(Limits limits)
{
    EACH (limit, limits)
        if (limit->kind == LIMIT_GROWTH)
            return true;
    return false;
}

static bool has_own_growth_limit(const Profile *profile, const Result *result)
{
    const Region *region = region_of(profile, result);
    return region && has_growth_limit(region->limits);
}

/* A profile may name a suite's family, or any of its tests. */
static Limits limits_of_family(Arena *arena, const Profile *profile, const Family *family)
{
    const Result *largest = largest_member(family);
    Result whole = {.name = family->name, .harness = largest->harness, .events = largest->events};
    if (largest->harness && has_own_growth_limit(profile, &whole))
        return limits_of(arena, profile, &whole);
    EACH (member, family->members)
        if (has_own_growth_limit(profile, member->result))
            return limits_of(arena, profile, member->result);
    return limits_of(arena, profile, largest);
}

/* A shard has only some of the sizes, and `merge` judges them all. */
static void remark_on_unknown(Arena *arena, const StoredRun *run, const char *name, const char *why,
                              GrowthVerdict *verdict)
{
    bool is_shard = run->record.shard.is_set;
    Caveats *list = is_shard ? &verdict->notes : &verdict->gaps;
    why = is_shard ? "it is judged when the shards are merged" : why;
    PUSH(arena, *list,
         (Caveat){NOTE_OTHER, hash_bytes(why, strlen(why)), name,
                  format(arena, "the growth of region '%s' is not known: %s", name, why)});
}

static bool judge_family(Arena *arena, const Profile *profile, const StoredRun *run, const Family *family,
                         GrowthVerdict *verdict, Error *error)
{
    Limits limits = limits_of_family(arena, profile, family);
    EACH (limit, limits) {
        LimitResult result;
        bool lacks_work = false, never_ran = true;
        EACH (member, family->members) {
            lacks_work |= limit_lacks_work(limit, member->result);
            never_ran &= member->result->why_empty != NULL;
        }
        if (limit->kind != LIMIT_GROWTH || never_ran)
            continue;
        if (!check_limit(arena, limit, run, family, &result, error))
            return false;
        if (lacks_work || result.kind == RESULT_UNCHECKED)
            remark_on_unknown(arena, run, family->name, lacks_work ? "it lacks some of its work" : result.text,
                              verdict);
        else
            PUSH(arena, verdict->results, result);
    }
    return true;
}

/* Reports the regions that have a limit on growth but belong to no family. If some of a suite's tests form families, a
 * profile-wide limit does not apply to its other tests. */
static void remark_on_unsized(Arena *arena, const Profile *profile, const StoredRun *run, Families families,
                              GrowthVerdict *verdict)
{
    SCRATCH(scratch);
    Table sized = TABLE(const Result *, const Result *);
    EACH (family, families)
        EACH (member, family->members)
            table_add(&scratch, &sized, &member->result);
    EACH (each, run->record.regions) {
        const Result *result = each;
        bool is_meant = !(result->harness && families.count) && has_growth_limit(profile->limits);
        if (!table_get(&sized, &result) && (is_meant || has_own_growth_limit(profile, result)))
            remark_on_unknown(arena, run, result->name,
                              result->harness
                                  ? "no tests differ from it only by a size, as BM_sort/1024 and BM_sort/2048 do"
                                  : "give at least four `sizes`, such as [1000, 2000, 4000, 8000]",
                              verdict);
    }
}

bool growth_judge(Arena *arena, const Profile *profile, const StoredRun *old, const StoredRun *new, bool is_partial,
                  GrowthVerdict *verdict, Error *error)
{
    SCRATCH(scratch);
    *verdict = (GrowthVerdict){0};
    if (is_partial)
        return true;
    bool has_limits = has_growth_limit(profile->limits);
    EACH (region, profile->regions)
        has_limits |= has_growth_limit(region->limits);
    Families families = families_of(&scratch, &new->record), earlier = {0};
    if (old && !health_of(&old->record).is_partial)
        earlier = families_of(&scratch, &old->record);
    Table names = TABLE(Name, Family);
    EACH (family, earlier)
        *(Family *)table_put(&scratch, &names, &family->name) = *family;
    if (has_limits)
        remark_on_unsized(arena, profile, new, families, verdict);
    EACH (family, families) {
        const Family *before = table_get(&names, &family->name);
        if ((has_limits && !judge_family(arena, profile, new, family, verdict, error)) ||
            (before && !find_risen_orders(arena, old, before, new, family, &verdict->risen, error)))
            return false;
    }
    return true;
}
