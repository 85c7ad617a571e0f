#include "store/comparison.h"

#include <strings.h>

#include "store/record.h"

bool profile_has_limits(const Profile *profile)
{
    size_t count = profile->limits.count;
    EACH (region, profile->regions)
        count += region->limits.count;
    return count > 0;
}

/* A region's own limit replaces the profile's on the same thing. */
static Limits limits_of(Arena *arena, const Profile *profile, const Snapshot *snapshot, const char *name)
{
    Limits limits = {0};
    if (!profile)
        return limits;
    name = snapshot->has_cases && strchr(name, '/') ? strchr(name, '/') + 1 : name;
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

static bool judge(Arena *arena, Comparison *comparison, Comparing how, const Outline *old, const Outline *new,
                  Error *error)
{
    Limits limits = limits_of(arena, how.profile, comparison->new, new->name);
    bool needs_baseline = false;
    EACH (limit, limits) {
        Verdict verdict;
        needs_baseline |= limit->relative;
        if (limit->relative && comparison->old && !old)
            continue;
        if (!limit_judge(arena, limit, old, new, &verdict, error))
            return false;
        PUSH(arena, comparison->verdicts, verdict);
    }
    if (comparison->old && !old)
        note_gap(
            arena, comparison, needs_baseline,
            format(arena, "region '%s' is missing from %s; save the baseline again", new->name, comparison->old->path));
    return true;
}

static bool add_change(Arena *arena, Comparison *comparison, Comparing how, const Outline *old, const Outline *new,
                       Error *error)
{
    RegionChange change;
    if (!diff_region(arena, old, new, how.event, &change, error))
        return false;
    PUSH(arena, comparison->regions, change);
    return true;
}

static bool measured_nothing(const Outline *outline)
{
    return outline->functions.count == 0 && outline->totals[0] == 0;
}

bool compare(Arena *arena, const Snapshot *old, const Snapshot *new, Comparing how, Comparison *comparison,
             Error *error)
{
    *comparison = (Comparison){
        old, new, .notes = old ? fingerprint_differences(arena, old->fingerprint, new->fingerprint) : (Strings){0}};
    /* A bare file's region is named by chance. */
    bool is_pair = old && (old->is_bare || new->is_bare) && old->regions.count == 1 && new->regions.count == 1;
    if (old && old->failed)
        PUSH(arena, comparison->notes,
             format(arena, "the program failed in %s, so its counts may be partial", old->path));
    EACH (region, new->regions) {
        const Outline *before = is_pair ? &old->regions.items[0] : old ? snapshot_region(old, region->name) : NULL;
        if ((old && !add_change(arena, comparison, how, before, region, error)) ||
            !judge(arena, comparison, how, before, region, error))
            return false;
        if (before && measured_nothing(region) && !measured_nothing(before))
            PUSH(arena, comparison->notes, format(arena, "region '%s' measured nothing this time", region->name));
    }
    for (size_t i = 0; old && !is_pair && !how.is_partial && i < old->regions.count; i++) {
        const Outline *region = &old->regions.items[i];
        if (snapshot_region(new, region->name))
            continue;
        if (!add_change(arena, comparison, how, region, NULL, error))
            return false;
        note_gap(arena, comparison, how.profile && profile_has_limits(how.profile),
                 format(arena,
                        "region '%s' of %s is missing from the new run; if that is meant, save the baseline again",
                        region->name, old->path));
    }
    return true;
}

bool comparison_fails(const Comparison *comparison)
{
    EACH (verdict, comparison->verdicts)
        if (verdict->kind == VERDICT_EXCEEDED)
            return true;
    return comparison->gaps.count > 0;
}
