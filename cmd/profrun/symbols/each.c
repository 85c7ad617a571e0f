#include "symbols/each.h"

#include "base/intern.h"
#include "base/table.h"
#include "symbols/copies.h"
#include "symbols/demangle.h"
#include "symbols/foreign.h"

typedef struct {
    const char *whole; /* with its parameters, where those are known */
    Name path;         /* without them */
} Matched;
typedef VECTOR(Matched) Matches;

typedef struct {
    Name path;
    size_t count;
} Overloads;

/* A lambda or a closure counts as part of the function that contains it. It matches only a pattern that asks for it,
 * and so does a function of the standard library. */
static void add_match(Arena *arena, const char *pattern, const char *name, Matches *matches)
{
    Signature signature = signature_parse(arena, name);
    bool is_local = strchr(signature_path(arena, &signature, 0), '{') && !strchr(pattern, '{');
    if (!is_local && (!is_in_standard_namespace(arena, name) || is_in_standard_namespace(arena, pattern)))
        PUSH(arena, *matches, (Matched){name, intern(signature_path(arena, &signature, signature.scopes.count))});
}

static Matches find_matches(Arena *arena, const Program *program, const Object *only, LocatedTexts patterns)
{
    Objects searched = {0};
    EACH (object, program->objects)
        if (only ? *object == only : *object == program->executable || !object_is_system(*object))
            PUSH(arena, searched, *object);
    CopyFinder finder = {arena, .program = program};
    EACH (pattern, patterns)
        PUSH(arena, finder.names, pattern->text);
    Matches matches = {0};
    EACH (text, finder.names) {
        Pattern pattern = pattern_compile(arena, *text);
        Entries entries = entries_matching(arena, searched, *text);
        EACH (entry, entries)
            EACH (symbol, entry->symbols)
                if (pattern_match_symbol(&pattern, *symbol))
                    add_match(arena, *text, source_name(arena, *symbol), &matches);
        InlinedFunctions copies = copies_find(&finder, only, *text);
        EACH (function, copies)
            if (!function->lacks_scopes || glob_match(*text, function->symbol))
                add_match(arena, *text, function->is_mangled ? source_name(arena, function->symbol) : function->symbol,
                          &matches);
    }
    SORT(matches, compare_strings);
    return matches;
}

/* A function is named with its parameters only if it has overloads. */
static Strings choose_names(Arena *arena, Matches matches)
{
    Table overloads = TABLE(Name, Overloads), taken = TABLE(Name, Name);
    EACH (match, matches)
        if (!equal(match->whole, match->path) && (match == matches.items || !equal(match[-1].whole, match->whole)))
            ((Overloads *)table_put(arena, &overloads, &match->path))->count++;
    Strings names = {0};
    EACH (match, matches) {
        const Overloads *known = table_get(&overloads, &match->path);
        bool is_overloaded = known && known->count > 1;
        Name name = is_overloaded ? intern(match->whole) : match->path;
        if (!(is_overloaded && name == match->path) && table_add(arena, &taken, &name) == names.count)
            PUSH(arena, names, name);
    }
    return names;
}

static bool expand(Arena *arena, Program *program, const Region *group, Profile *profile, Error *error)
{
    const Object *only = group->object.text ? program_add_object(arena, program, group->object.text, error) : NULL;
    LocatedText first = group->each.items[0];
    if (group->object.text && !only)
        return profile->is_lenient || FAIL_AT(error, group->object.place, "%s", error->message);
    Strings names = choose_names(arena, find_matches(arena, program, only, group->each));
    if (names.count == 0 && !profile->is_lenient)
        return FAIL_AT(error, first.place,
                       "no function of %s matches '%s'\n  `profrun list %s` shows them all; for a system library's, "
                       "set `object`",
                       only ? only->path : program->name, first.text, shell_word(arena, program->name));
    if (profile->regions.count + names.count > MAX_REGIONS)
        return FAIL_AT(error, first.place, "'%s' matches %s, which makes more regions than the limit of %d", first.text,
                       counted(arena, (int64_t)names.count, "function"), MAX_REGIONS);
    EACH (name, names) {
        Region region = *group;
        region.group = group->name.text;
        region.name = (LocatedText){*name, first.place};
        region.each = region.functions = (LocatedTexts){0};
        PUSH(arena, region.functions, region.name);
        PUSH(arena, profile->regions, region);
    }
    return true;
}

bool each_expand(Arena *arena, Program *program, Profile *profile, Error *error)
{
    Regions written = profile->regions;
    Table taken = TABLE(Name, Name);
    profile->regions = (Regions){0};
    EACH (region, written)
        if (!region->each.count)
            table_add(arena, &taken, &(Name){intern(region->name.text)});
    EACH (region, written) {
        size_t first = profile->regions.count, kept = first;
        if (!region->each.count) {
            PUSH(arena, profile->regions, *region);
            continue;
        }
        if (!expand(arena, program, region, profile, error))
            return false;
        /* If a name is taken by a region of the profile, or by an earlier `each`, the new region is dropped. */
        for (size_t i = first; i < profile->regions.count; i++) {
            uint32_t known = taken.count;
            if (table_add(arena, &taken, &(Name){intern(profile->regions.items[i].name.text)}) == known)
                profile->regions.items[kept++] = profile->regions.items[i];
        }
        profile->regions.count = kept;
    }
    return true;
}
