#include "gate/region_limits.h"

#include <strings.h>

#include "base/privacy.h"
#include "symbols/pattern.h"

static bool is_made_by_each(Arena *arena, const Region *region, const Result *result)
{
    EACH (name, region->each) {
        Pattern pattern = pattern_compile(arena, name->text);
        if (!result->harness && pattern_match_name(&pattern, result_own_name(result)))
            return true;
    }
    return false;
}

const Region *region_of(const Profile *profile, const Result *result)
{
    SCRATCH(arena);
    const char *name = result_own_name(result);
    EACH (region, profile->regions)
        if (region->each.count ? equal_or_null(result->group, region->name.text) : equal(region->name.text, name))
            return region;
    EACH (region, profile->regions)
        if (equal(without_home(&arena, region->name.text), name) || is_made_by_each(&arena, region, result))
            return region;
    return NULL;
}

static Limit with_event(Limit limit, const Result *result)
{
    limit.name = limit.kind == LIMIT_GROWTH && !*limit.name ? result->events.names[0] : limit.name;
    return limit;
}

Limits limits_of(Arena *arena, const Profile *profile, const Result *result)
{
    Limits limits = {0};
    const Region *region = region_of(profile, result);
    for (size_t i = 0; region && i < region->limits.count; i++)
        PUSH(arena, limits, with_event(region->limits.items[i], result));
    size_t own = limits.count;
    EACH (written, profile->limits) {
        Limit limit = with_event(*written, result);
        bool is_replaced = false;
        for (size_t i = 0; i < own; i++)
            is_replaced |= limits.items[i].kind == limit.kind && strcasecmp(limits.items[i].name, limit.name) == 0;
        if (!is_replaced)
            PUSH(arena, limits, limit);
    }
    return limits;
}
