#include "render/tables/headline.h"

#include <math.h>

Standing standing_of(const RegionChange *region)
{
    if (region->fails)
        return STANDING_FAILS;
    if (region->status == CHANGE_NEW || region->status == CHANGE_VANISHED)
        return region->status == CHANGE_NEW ? STANDING_NEW : STANDING_GONE;
    if (region->is_within_noise || (region->set_aside && !judged_change(region)))
        return STANDING_NOISE;
    if (judged_change(region))
        return judged_change(region) > 0 ? STANDING_ROSE : STANDING_FELL;
    return region->old_name ? STANDING_RENAMED : region->is_empty ? STANDING_EMPTY : STANDING_UNMOVED;
}

static double distance_of(const RegionChange *region)
{
    return fabs(percent_of((double)judged_change(region), (double)region->total.old));
}

static int compare_regions(const void *a_pointer, const void *b_pointer)
{
    const RegionChange *a = *(const RegionChange *const *)a_pointer, *b = *(const RegionChange *const *)b_pointer;
    int order = ORDER(standing_of(a), standing_of(b));
    order = order ? order : ORDER(distance_of(b), distance_of(a));
    return order ? order : ORDER(a, b);
}

RankedRegions rank_regions(Arena *arena, const Comparison *comparison)
{
    RankedRegions ranked = {0};
    EACH (region, comparison->regions)
        PUSH(arena, ranked, region);
    SORT(ranked, compare_regions);
    return ranked;
}

static int compare_excesses(const void *a_pointer, const void *b_pointer)
{
    const LimitResult *a = *(const LimitResult *const *)a_pointer, *b = *(const LimitResult *const *)b_pointer;
    return a->ratio != b->ratio ? ORDER(b->ratio, a->ratio) : ORDER(a, b);
}

Excesses rank_excesses(Arena *arena, const Comparison *comparison)
{
    Excesses excesses = {0};
    EACH (result, comparison->results)
        if (result->kind == RESULT_EXCEEDED)
            PUSH(arena, excesses, result);
    SORT(excesses, compare_excesses);
    return excesses;
}

Strings regions_of(Arena *arena, Excesses excesses)
{
    Strings regions = {0};
    Table named = TABLE(Name, Name);
    EACH (result, excesses)
        if (table_add(arena, &named, &(Name){intern((*result)->region)}) == regions.count)
            PUSH(arena, regions, (*result)->region);
    return regions;
}

static const char *movements_of(Arena *arena, const Comparison *comparison)
{
    /* The singular and the plural. */
    static const char *const words[STANDING_COUNT][2] = {
        {"fails", "fail"},
        {"rose", "rose"},
        {"fell", "fell"},
        {"is new", "are new"},
        {"is gone", "are gone"},
        {"was renamed", "were renamed"},
        {"is empty", "are empty"},
        {"is within noise", "are within noise"},
        {"did not move", "did not move"},
    };
    int64_t counts[STANDING_COUNT] = {0};
    EACH (region, comparison->regions)
        counts[standing_of(region)]++;
    Strings parts = {0};
    for (size_t i = 0; i < STANDING_COUNT; i++) {
        const char *number = parts.count ? with_commas(arena, counts[i]) : counted(arena, counts[i], "region");
        if (counts[i])
            PUSH(arena, parts, format(arena, "%s %s", number, words[i][counts[i] > 1]));
    }
    return parts.count
               ? format(arena, "against %s: %s", stored_run_title(arena, comparison->old), join(arena, parts, ", "))
               : NULL;
}

Headline headline_of(Arena *arena, const Comparison *comparison)
{
    int64_t counts[RESULT_UNCHECKED + 1] = {0};
    Strings regions = regions_of(arena, rank_excesses(arena, comparison)), faults = {0};
    EACH (result, comparison->results)
        counts[result->kind]++;
    if (comparison->failure)
        PUSH(arena, faults, comparison->failure);
    if (regions.count)
        PUSH(arena, faults,
             format(arena, "%s exceeded, in %s", counted(arena, counts[RESULT_EXCEEDED], "limit"),
                    join_some_quoted(arena, regions, 3)));
    if (comparison->gaps.count && !comparison->failure)
        PUSH(arena, faults, "some limits cannot be checked");

    Headline headline = {HEADLINE_UNJUDGED, "no limit was checked", movements_of(arena, comparison)};
    if (faults.count) {
        headline.kind = HEADLINE_FAILED;
        headline.text = format(arena, "failed: %s", join(arena, faults, "; "));
    } else if (counts[RESULT_HELD]) {
        headline.kind = HEADLINE_PASSED;
        headline.text = format(arena, "passed: %s held%s", counted(arena, counts[RESULT_HELD], "limit"),
                               counts[RESULT_UNCHECKED] ? format(arena, ", and %s could not be checked",
                                                                 with_commas(arena, counts[RESULT_UNCHECKED]))
                                                        : "");
    }
    return headline;
}
