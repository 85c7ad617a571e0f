#include "symbols/targets.h"

#include "base/unicode.h"
#include "symbols/demangle.h"

static bool resolve_all(Arena *arena, const Program *program, const Object *only, LocatedTexts names, Entries *entries,
                        Error *error)
{
    EACH (name, names)
        if (!entries_resolve(arena, program, only, *name, entries, error))
            return false;
    return true;
}

static bool resolve_target(Arena *arena, const Program *program, Target *target, Error *error)
{
    const Region *region = target->region;
    target->whole_object = target->kind == REGION_FUNCTIONS && region->functions.count == 0;
    if (target->whole_object)
        entries_of_object(arena, target->object, &target->functions);
    return resolve_all(arena, program, target->object, region->functions, &target->functions, error) &&
           resolve_all(arena, program, target->object, region->from, &target->from, error) &&
           resolve_all(arena, program, target->object, region->to, &target->to, error) &&
           resolve_all(arena, program, NULL, region->within, &target->within, error) &&
           resolve_all(arena, program, NULL, region->exclude, &target->exclude, error);
}

static Strings aliases_of(Arena *arena, const char *name, Entries entries)
{
    Pattern pattern = pattern_compile(arena, name);
    Strings aliases = {0};
    EACH (entry, entries)
        EACH (symbol, entry->symbols) {
            const char *shown = as_utf8(arena, stable_name(arena, demangled_name(intern(*symbol))));
            if (!pattern_match_name(&pattern, shown))
                strings_add_once(arena, &aliases, shown);
        }
    SORT(aliases, compare_strings);
    return aliases;
}

static bool may_load_more(const Profile *profile, const Program *program)
{
    return !program->executable || profile->children == YES || program_user_of(program, "dlopen");
}

/* A name that matches nothing has no calls, so its limit would always hold. */
static bool resolve_limits(Arena *arena, const Profile *profile, const Program *program, Limits limits,
                           Targets *targets, Error *error)
{
    EACH (limit, limits) {
        if (limit->kind != LIMIT_FUNCTION_CALLS)
            continue;
        Entries entries = {0};
        bool is_found =
            entries_resolve(arena, program, NULL, (LocatedText){limit->name, limit->subject.place}, &entries, error);
        if (!is_found && !may_load_more(profile, program))
            return false;
        PUSH(arena, targets->limited, (Limited){limit->name, aliases_of(arena, limit->name, entries), is_found});
    }
    return true;
}

bool targets_resolve(Arena *arena, const Profile *profile, Program *program, Targets *targets, Error *error)
{
    *targets = (Targets){.implicit = profile->regions.count == 0};
    if (targets->implicit) {
        Region *whole = NEW(arena, Region, 1);
        whole->name.text = profile->name;
        PUSH(arena, targets->regions, (Target){.region = whole, .kind = REGION_PROGRAM});
    }
    EACH (region, profile->regions) {
        Target target = {.region = region, .kind = region_kind(region)};
        if (region->object.text && !(target.object = program_add_object(arena, program, region->object.text, error)))
            return FAIL_AT(error, region->object.place, "%s", error->message);
        PUSH(arena, targets->regions, target);
    }
    EACH (target, targets->regions)
        if (!resolve_target(arena, program, target, error) ||
            !resolve_limits(arena, profile, program, target->region->limits, targets, error))
            return false;
    return resolve_limits(arena, profile, program, profile->limits, targets, error) &&
           resolve_all(arena, program, NULL, profile->start_functions, &targets->start, error);
}

bool target_counts_calls(const Target *target, const Profile *profile)
{
    return target->kind != REGION_PROGRAM &&
           (target->region->skip || target->region->count || (profile->separate & SEPARATE_CALLS));
}
