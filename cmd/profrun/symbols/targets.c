#include "symbols/targets.h"

#include "base/unicode.h"
#include "symbols/copies.h"
#include "symbols/debug_info.h"
#include "symbols/demangle.h"
#include "symbols/line_spans.h"
#include "symbols/project_program.h"

enum { MAX_COPIED_NAMES = 200 };

typedef struct {
    Arena *arena;
    const Profile *profile;
    const Program *program;
    bool sees_addresses;
    CopyFinder *finder;
    Doubts *doubts;
    Error *error;
    Targets *searching; /* collects the names that match nothing; NULL if that is an error */
    bool is_late;       /* `program` is a single object that appeared during the run */
} Resolver;

/* The names of one key, and where their results go. */
typedef struct {
    NameUse use;
    const Object *only;
    LocatedTexts names;
    const char *needs_calls; /* the key or engine that keeps copies from counting; NULL if they count */
    Entries *entries;
    Target *target; /* NULL for a key that does not belong to a region */
    Spans *spans;
} KeyNames;

static bool resolve_name(const Resolver *resolver, const KeyNames *key, LocatedText name, InlinedFunctions *inlined)
{
    Arena *arena = resolver->arena;
    InlinedFunctions found = copies_find(resolver->finder, key->only, name.text);
    NameLookup lookup = {name, key->only, key->needs_calls ? MATCH_NONE : copies_best_match(found), key->needs_calls,
                         .needs_no_reason = resolver->searching && !key->only};
    Entries own = {0};
    if (!entries_resolve(arena, resolver->program, &lookup, &own, resolver->error))
        return false;
    /* Where the system's headers inline malloc or memcpy, the copy usually calls the real function anyway. */
    Copies copies =
        key->target || entries_have_own(own) ? copies_choose(resolver->finder, &lookup, own, found) : (Copies){0};
    *inlined = copies.functions;
    entries_join(arena, key->entries, own);
    OwnCopies counted = {copies.functions.count ? copies.functions.items[0].object : NULL, copies.own_names};
    doubt_libraries(arena, key->use, resolver->program, name.text, own, key->needs_calls ? (OwnCopies){0} : counted,
                    resolver->doubts);
    EACH (function, copies.functions)
        if (function->lacks_scopes && !key->needs_calls)
            doubt_name(arena, key->use, NOTE_DEBUG_INFO,
                       format(arena,
                              "debug information gives inlined functions no scopes, so the copies of every "
                              "'%s' count; build with -g, and not with line tables only",
                              brief_name(arena, function->symbol)),
                       &resolver->doubts->caveats);
    if (copies.has_mixed_overloads && !key->needs_calls)
        doubt_name(
            arena, key->use, NOTE_DEBUG_INFO,
            format(arena,
                   "the overloads of '%s' are static and inlined, and debug information does not tell them apart, "
                   "so all of them count; use `lines`, or mark the one that you mean noinline",
                   name.text),
            &resolver->doubts->caveats);
    return true;
}

static void add_spans(Arena *arena, InlinedFunctions copies, Spans *spans)
{
    CodeRanges ranges = {0};
    CodeAddresses hosts = {0};
    EACH (function, copies) {
        EACH (copy, function->ranges) {
            PUSH(arena, ranges, copy->range);
            PUSH(arena, hosts, copy->host);
        }
        if (function + 1 == copies.items + copies.count || function[1].object != function->object) {
            spans_add(arena, spans, function->object, ranges, hosts);
            ranges.count = hosts.count = 0;
        }
    }
}

static void warn_of_copies(const Resolver *resolver, const KeyNames *key, const char *name, InlinedFunctions copies)
{
    Arena *arena = resolver->arena;
    doubt_name(arena, key->use, NOTE_NAME,
               format(arena,
                      "'%s' is inlined into %s, and those calls are not counted as calls of it, since %s needs real "
                      "calls; %s, or %s those callers",
                      name, join_some(arena, inlined_hosts(arena, copies), 6), key->needs_calls,
                      inlining_remedy(copies), key->target ? "measure" : "name"),
               &resolver->doubts->caveats);
}

static void take_copies(Arena *arena, const KeyNames *key, const char *name, InlinedFunctions copies)
{
    Strings hosts = inlined_hosts(arena, copies);
    EACH (host, hosts)
        PUSH(arena, key->target->inlined, format(arena, "%s into %s", name, *host));
    EACH (function, copies)
        if (key->spans == &key->target->member_spans && key->target->copied.count < MAX_COPIED_NAMES)
            strings_add_once(arena, &key->target->copied,
                             function->is_mangled ? demangle(arena, function->symbol) : function->symbol);
    if (!key->needs_calls)
        add_spans(arena, copies, key->spans);
}

/* Without its supplementary file, an object's copies have no names, and a total that left them out would pass a limit.
 */
static bool check_supplements(const Resolver *resolver, const char *subject, const Object *only, Place place)
{
    EACH (object, resolver->program->objects) {
        bool is_searched =
            only ? *object == only : *object == resolver->program->executable || !object_is_system(*object);
        const char *problem =
            is_searched ? explain_missing_supplement(resolver->arena, object_debug_info(*object)) : NULL;
        if (problem)
            return FAIL_AT(resolver->error, place, "%s: the inlined code of %s cannot be known\n  %s", subject,
                           (*object)->path, problem);
    }
    return true;
}

static bool may_be_missing(const Resolver *resolver, const Object *only, const Target *target, const LocatedText *name)
{
    if (!resolver->searching || only || !target)
        return resolver->profile->is_lenient || resolver->is_late;
    const Region *region = target->region;
    const LocatedTexts keys[] = {region->functions, region->from, region->to, region->within};
    bool is_essential = region->lines.count == 1 && name == &region->lines.items[0].written;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        is_essential |= keys[i].count == 1 && name == keys[i].items;
    PUSH(resolver->arena, resolver->searching->unfound, (Unfound){name, region, is_essential});
    return true;
}

static bool resolve_all(const Resolver *resolver, KeyNames key)
{
    Arena *arena = resolver->arena;
    if (resolver->is_late && key.only)
        return true;
    if (key.names.count && !key.needs_calls &&
        !check_supplements(resolver, key.use.subject, key.only, key.names.items[0].place))
        return false;
    InlinedFunctions *inlined = NEW(arena, InlinedFunctions, key.names.count);
    for (size_t i = 0; i < key.names.count; i++)
        if (((resolver->is_late && starts_with(key.names.items[i].text, "0x")) ||
             !resolve_name(resolver, &key, key.names.items[i], &inlined[i])) &&
            !may_be_missing(resolver, key.only, key.target, &key.names.items[i]))
            return false;
    Objects searched = key.only ? (Objects){(Object **)&key.only, 1, 0} : resolver->program->objects;
    for (size_t i = 0; i < key.names.count; i++) {
        const char *name = key.names.items[i].text;
        doubt_undecodable(arena, key.use, searched, name, *key.entries, resolver->doubts);
        InlinedFunctions copies = copies_outside(arena, inlined[i], *key.entries);
        if (key.target)
            take_copies(arena, &key, name, copies);
        bool is_chosen = key.target && key.spans && key.target->region->inlined == NO;
        if (copies.count && key.needs_calls && !is_chosen)
            warn_of_copies(resolver, &key, name, copies);
    }
    doubt_shared_code(arena, key.use, key.names, *key.entries, resolver->doubts);
    return true;
}

static const char *engine_needing_calls(const Resolver *resolver)
{
    return resolver->sees_addresses ? NULL : format(resolver->arena, "the %s engine", resolver->profile->engine.text);
}

static const char *setting_needing_calls(const Resolver *resolver, const Region *region)
{
    const char *needs_calls = engine_needing_calls(resolver);
    return needs_calls || region->inlined != NO ? needs_calls : "`inlined: no`";
}

/* `skip`, `count` and `threads: all` act at a function's entry and exit, which an inlined copy does not have. */
static const char *setting_needing_member_calls(const Resolver *resolver, const Region *region)
{
    const char *needs_calls = setting_needing_calls(resolver, region);
    if (needs_calls || region->skip || region->count)
        return needs_calls ? needs_calls : region->skip ? "`skip`" : "`count`";
    return region->threads == THREADS_ALL ? "`threads: all`" : NULL;
}

static bool resolve_lines(const Resolver *resolver, const char *subject, Target *target)
{
    EACH (lines, target->region->lines) {
        const char *needs_calls = engine_needing_calls(resolver);
        if (needs_calls)
            return FAIL_AT(resolver->error, lines->written.place,
                           "region '%s' has `lines`, but %s needs real calls; put markers around those lines",
                           target->region->name.text, needs_calls);
        if (!check_supplements(resolver, subject, target->object, lines->written.place))
            return false;
        if (!line_spans_resolve(resolver->arena, resolver->program, target->object, lines, &target->member_spans,
                                resolver->error) &&
            !may_be_missing(resolver, target->object, target, &lines->written))
            return false;
    }
    return true;
}

static bool resolve_target(const Resolver *resolver, Target *target)
{
    Arena *arena = resolver->arena;
    const Region *region = target->region;
    if (region->hooks && !resolver->is_late)
        target->hooks = hooks_resolve(arena, resolver->program, region->hooks, &resolver->doubts->caveats);
    target->whole_object =
        !resolver->is_late && target->kind == REGION_FUNCTIONS && !region->functions.count && !region->lines.count;
    if (target->whole_object)
        entries_of_object(arena, target->object, &target->functions);
    if (target->whole_object && !target->object->is_executable)
        target->run_by_loader = entries_run_by_loader(arena, target->object);
    NameUse other = {.subject = format(arena, "region '%s'", region->name.text), .region = region->name.text},
            member = {.subject = other.subject, .region = other.region, .opens_region = region->threads != THREADS_ALL};
    const Object *executable = resolver->program->executable;
    bool is_spared = region->is_from_main && (!executable || !is_project_program(executable->path));
    const KeyNames keys[] = {
        {member, target->object, is_spared ? (LocatedTexts){0} : region->functions,
         setting_needing_member_calls(resolver, region), &target->functions, target, &target->member_spans},
        {other, target->object, region->from, "`from`", &target->from, target, NULL},
        {other, target->object, region->to, "`to`", &target->to, target, NULL},
        {other, NULL, region->within, "`within`", &target->within, target, NULL},
        {other, NULL, region->exclude, setting_needing_calls(resolver, region), &target->exclude, target,
         &target->excluded_spans},
    };
    target->counts_copies = region->functions.count && !keys[0].needs_calls;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!resolve_all(resolver, keys[i]))
            return false;
    SORT(target->inlined, compare_strings);
    return (resolver->is_late && target->object) || resolve_lines(resolver, other.subject, target);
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
        bool is_found = resolve_all(resolver, (KeyNames){use, NULL, names, "a limit on calls", .entries = &entries});
        if (!is_found && !may_load_more(profile, resolver->program))
            return false;
        PUSH(arena, targets->limited, (Limited){limit->name, aliases_of(arena, limit->name, entries), is_found});
    }
    return true;
}

static void add_names(Arena *arena, LocatedTexts texts, Strings *names)
{
    EACH (text, texts)
        strings_add_once(arena, names, text->text);
}

static void add_limited_names(Arena *arena, Limits limits, Strings *names)
{
    EACH (limit, limits)
        if (limit->kind == LIMIT_FUNCTION_CALLS)
            strings_add_once(arena, names, limit->name);
}

static Strings names_in_profile(Arena *arena, const Profile *profile)
{
    Strings names = {0};
    EACH (region, profile->regions) {
        const LocatedTexts keys[] = {region->functions, region->within, region->exclude, region->from, region->to};
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            add_names(arena, keys[i], &names);
        add_limited_names(arena, region->limits, &names);
    }
    add_names(arena, profile->start_functions, &names);
    add_limited_names(arena, profile->limits, &names);
    return names;
}

static void note_unreadable(Arena *arena, const CopyFinder *finder, Targets *targets)
{
    EACH (searched, finder->searched) {
        if (!searched->problem || object_is_system(searched->object))
            continue;
        PUSH(arena, targets->unreadable, searched->object);
        WARN(arena, targets->doubts.caveats, NOTE_DEBUG_INFO,
             "inlining in %s could not be checked, so calls may be missing: %s", searched->object->path,
             searched->problem);
    }
}

static bool has_what_it_needs(const Target *target)
{
    if (target->kind == REGION_WINDOW)
        return target->from.count && target->to.count;
    bool has_members = target->whole_object || target->functions.count || target->member_spans.hosts.count;
    return target->kind != REGION_FUNCTIONS || (has_members && (target->within.count || !target->region->within.count));
}

bool targets_resolve(Arena *arena, const Profile *profile, Program *program, Abilities abilities, Targets *targets,
                     Error *error)
{
    *targets = (Targets){.implicit = profile->regions.count == 0, .names = TABLE(Name, Name)};
    if (targets->implicit) {
        Region *whole = NEW(arena, Region, 1);
        whole->name.text = profile->name;
        PUSH(arena, targets->regions, (Target){.region = whole, .kind = REGION_PROGRAM});
    }
    EACH (region, profile->regions) {
        Target target = {.region = region, .kind = region_kind(region)};
        if (!region->object.text || (target.object = program_add_object(arena, program, region->object.text, error)))
            PUSH(arena, targets->regions, target);
        else if (!profile->is_lenient)
            return FAIL_AT(error, region->object.place, "%s", error->message);
    }
    CopyFinder finder = {arena, program, .names = names_in_profile(arena, profile)};
    targets->searches_children = abilities.searches_programs && !targets->implicit &&
                                 (profile->children == YES || (profile->children == UNSET && !program->executable));
    Resolver resolver = {arena,   profile,          program, abilities.sees_addresses,
                         &finder, &targets->doubts, error,   .searching = targets->searches_children ? targets : NULL};
    EACH (target, targets->regions)
        if (!resolve_target(&resolver, target) || !resolve_limits(&resolver, profile, target->region->limits, targets))
            return false;
    KEEP_THOSE(targets->regions, target, (targets->searches_children && !target->object) || has_what_it_needs(target));
    EACH (target, targets->regions)
        table_add(arena, &targets->names, &(Name){intern(target->region->name.text)});
    KeyNames start = {
        {.subject = "instr-atstart"}, NULL, profile->start_functions, "`instr-atstart`", .entries = &targets->start};
    if (!resolve_limits(&resolver, profile, profile->limits, targets) || !resolve_all(&resolver, start))
        return false;
    note_unreadable(arena, &finder, targets);
    return true;
}

bool targets_resolve_in(Arena *arena, const Profile *profile, const Targets *known, const Object *object,
                        Targets *found, Error *error)
{
    Object **file = NEW(arena, Object *, 1);
    *file = (Object *)object;
    Program program = {object->path, object->path, .executable = object->is_executable ? *file : NULL,
                       .objects = {file, 1, 0}, .linked_count = 1};
    CopyFinder finder = {arena, &program, .names = names_in_profile(arena, profile)};
    Resolver resolver = {arena, profile, &program, true, &finder, &found->doubts, error, found, .is_late = true};
    *found = (Targets){0};
    EACH (target, known->regions) {
        Target same = {target->region, target->kind, .object = target->object};
        if (!resolve_target(&resolver, &same))
            return false;
        PUSH(arena, found->regions, same);
    }
    note_unreadable(arena, &finder, found);
    return true;
}

bool targets_lack(const Targets *targets, const LocatedText *name)
{
    EACH (unfound, targets->unfound)
        if (unfound->name == name)
            return true;
    return false;
}

const Target *targets_find(const Targets *targets, const char *name)
{
    uint32_t row = table_find(&targets->names, &(Name){intern(name)});
    return row == NO_ROW ? NULL : AT(targets->regions, row);
}

bool target_counts_calls(const Target *target, const Profile *profile)
{
    bool has_calls = target->kind != REGION_FUNCTIONS || target->functions.count || target->whole_object ||
                     (target->region->functions.count && !target->member_spans.hosts.count);
    return target->kind != REGION_PROGRAM && has_calls &&
           (target->region->skip || target->region->count || (profile->separate & SEPARATE_CALLS));
}

Entries target_group(const Target *target, size_t index)
{
    const Entries groups[TARGET_GROUPS] = {target->functions,
                                           target->within,
                                           target->exclude,
                                           target->from,
                                           target->to,
                                           target->member_spans.hosts,
                                           target->excluded_spans.hosts,
                                           target->hooks.entries};
    return groups[index];
}
