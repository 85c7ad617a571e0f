#include "symbols/targets.h"

#include "base/unicode.h"
#include "symbols/demangle.h"

typedef struct {
    Arena *arena;
    const Program *program;
    Doubts *doubts;
    Error *error;
} Resolver;

static bool resolve_all(const Resolver *resolver, NameUse use, const Object *only, LocatedTexts names, Entries *entries)
{
    Arena *arena = resolver->arena;
    EACH (name, names) {
        size_t known = entries->count;
        if (!entries_resolve(arena, resolver->program, only, *name, entries, resolver->error))
            return false;
        doubt_libraries(arena, use, resolver->program, name->text,
                        (Entries){entries->items + known, entries->count - known, 0}, resolver->doubts);
    }
    Objects searched = only ? (Objects){(Object **)&only, 1, 0} : resolver->program->objects;
    EACH (name, names)
        doubt_undecodable(arena, use, searched, name->text, *entries, resolver->doubts);
    doubt_shared_code(arena, use, names, *entries, resolver->doubts);
    return true;
}

static bool resolve_target(const Resolver *resolver, Target *target)
{
    Arena *arena = resolver->arena;
    const Region *region = target->region;
    target->whole_object = target->kind == REGION_FUNCTIONS && region->functions.count == 0;
    if (target->whole_object)
        entries_of_object(arena, target->object, &target->functions);
    if (target->whole_object && !target->object->is_executable)
        target->run_by_loader = entries_run_by_loader(arena, target->object);
    NameUse other = {.subject = format(arena, "region '%s'", region->name.text)},
            member = {other.subject, region->all_threads == YES ? NULL : region->name.text};
    return resolve_all(resolver, member, target->object, region->functions, &target->functions) &&
           resolve_all(resolver, other, target->object, region->from, &target->from) &&
           resolve_all(resolver, other, target->object, region->to, &target->to) &&
           resolve_all(resolver, other, NULL, region->within, &target->within) &&
           resolve_all(resolver, other, NULL, region->exclude, &target->exclude);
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
static bool resolve_limits(const Resolver *resolver, const Profile *profile, Limits limits, Targets *targets)
{
    Arena *arena = resolver->arena;
    EACH (limit, limits) {
        if (limit->kind != LIMIT_FUNCTION_CALLS)
            continue;
        Entries entries = {0};
        LocatedTexts names = {&(LocatedText){limit->name, limit->subject.place}, 1, 0};
        NameUse use = {.subject = format(arena, "the limit on %s", limit->subject.text)};
        bool is_found = resolve_all(resolver, use, NULL, names, &entries);
        if (!is_found && !may_load_more(profile, resolver->program))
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
    Resolver resolver = {arena, program, &targets->doubts, error};
    EACH (target, targets->regions)
        if (!resolve_target(&resolver, target) || !resolve_limits(&resolver, profile, target->region->limits, targets))
            return false;
    return resolve_limits(&resolver, profile, profile->limits, targets) &&
           resolve_all(&resolver, (NameUse){.subject = "instr-atstart"}, NULL, profile->start_functions,
                       &targets->start);
}

bool target_counts_calls(const Target *target, const Profile *profile)
{
    return target->kind != REGION_PROGRAM &&
           (target->region->skip || target->region->count || (profile->separate & SEPARATE_CALLS));
}
