#include "profile/profile.h"

enum { DEFAULT_ENTRY_DEPTH = 500, DEFAULT_MAX_DUMPS = 20000 };

Profile profile_default(void)
{
    return (Profile){
        .name = "all",
        .stacks = -1,
        .warm_up = -1,
        .test_prefix = "",
        .entry_depth = DEFAULT_ENTRY_DEPTH,
        .max_dumps = DEFAULT_MAX_DUMPS,
        .output_dir.text = "profrun.out",
        .output_name.text = "callgrind.out.{region}",
        .engine.text = "auto",
    };
}

RegionKind region_kind(const Region *region)
{
    if (region->hooks)
        return REGION_TESTS;
    if (region->marker.text)
        return REGION_MARKER;
    if (region->from.count)
        return REGION_WINDOW;
    bool names_code = region->functions.count || region->each.count || region->lines.count || region->object.text;
    return names_code ? REGION_FUNCTIONS : REGION_PROGRAM;
}

Strings regions_that_name_code(Arena *arena, const Profile *profile)
{
    Strings names = {0};
    EACH (region, profile->regions)
        if (region_kind(region) != REGION_PROGRAM)
            PUSH(arena, names, region->name.text);
    return names;
}

LocatedText folder_of_case(const Profile *profile, const Case *chosen)
{
    return chosen && chosen->cwd.text ? chosen->cwd : profile->cwd;
}

LocatedTexts words_of_case(Arena *arena, const Case *chosen)
{
    LocatedTexts words = {0};
    EACH (word, chosen->command)
        PUSH(arena, words, *word);
    EACH (word, chosen->args)
        PUSH(arena, words, *word);
    return words;
}

void profile_set_region(Arena *arena, Profile *profile, Region region)
{
    EACH (old, profile->regions)
        if (equal(old->name.text, region.name.text)) {
            *old = region;
            return;
        }
    PUSH(arena, profile->regions, region);
}

bool profile_has_open_regions(const Profile *profile)
{
    EACH (region, profile->regions)
        if (region->each.count)
            return true;
    return profile->harness.text != NULL;
}

static bool is_in_named_group(const Region *region, Strings names)
{
    return region->group && strings_contain(names, region->group);
}

bool profile_select_regions(Arena *arena, Profile *profile, Strings names, Error *error)
{
    if (names.count == 0)
        return true;
    if (profile->regions.count == 0 && !profile->is_lenient)
        EACH (name, names)
            profile_set_region(arena, profile, (Region){.name.text = *name, .marker.text = *name});

    Strings known = {0};
    EACH (region, profile->regions) {
        PUSH(arena, known, region->name.text);
        if (is_in_named_group(region, names))
            PUSH(arena, known, region->group);
    }
    KEEP_THOSE(profile->regions, region, strings_contain(names, region->name.text) || is_in_named_group(region, names));
    EACH (name, names)
        if (!strings_contain(known, *name) && !profile->is_lenient)
            return FAIL(error, "no region named '%s'; the profile has: %s", *name, join_some(arena, known, 20));
    return true;
}

bool profile_has_limits(const Profile *profile)
{
    size_t count = profile->limits.count;
    EACH (region, profile->regions)
        count += region->limits.count;
    return count > 0;
}
