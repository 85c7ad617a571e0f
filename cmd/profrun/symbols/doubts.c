#include "symbols/doubts.h"

#include "symbols/debug_info.h"
#include "symbols/demangle.h"
#include "symbols/folding.h"
#include "symbols/foreign.h"
#include "symbols/unmatched.h"

static const char *main_symbol(const Entry *entry)
{
    return entry->symbols.items[entry->symbols.count - 1];
}

static const char *path_of(Arena *arena, const Entry *entry)
{
    Signature signature = signature_parse(arena, source_name(arena, main_symbol(entry)));
    return signature_path(arena, &signature, 0);
}

void doubt_name(Arena *arena, NameUse use, CaveatKind kind, const char *text, Caveats *caveats)
{
    if (use.region)
        WARN_OF_REGION(arena, *caveats, kind, use.region, ": %s", text);
    else
        WARN(arena, *caveats, kind, "%s: %s", use.subject, text);
}

void doubt_ambiguity(Arena *arena, const Ambiguity *ambiguity, Entries foreign, Caveats *caveats)
{
    Strings names = {0};
    bool is_all_standard = true;
    EACH (entry, foreign) {
        const char *path = path_of(arena, entry);
        strings_add_once(arena, &names,
                         object_is_system(entry->object) ? format(arena, "%s in %s", path, entry->object->path) : path);
        is_all_standard &= is_in_standard_namespace(arena, source_name(arena, main_symbol(entry)));
    }
    doubt_name(arena, ambiguity->use, NOTE_NAME,
               format(arena, "'%s' also matches %s %s; for yours alone, %s", ambiguity->name,
                      is_all_standard ? "the standard library's" : "a library's", join_some(arena, names, 3),
                      ambiguity->remedy),
               caveats);
}

void doubt_libraries(Arena *arena, NameUse use, const Program *program, const char *name, Entries found,
                     OwnCopies copies, Doubts *doubts)
{
    if (found.count + copies.names.count < 2 || strpbrk(name, "*?"))
        return;
    Strings symbols = {0}, own_names = {0};
    EACH (entry, found)
        PUSH(arena, symbols, main_symbol(entry));
    EACH (own_name, copies.names) {
        PUSH(arena, symbols, *own_name);
        PUSH(arena, own_names, *own_name);
    }
    const char *own_crate = find_own_crate(arena, program->executable, symbols);
    Ambiguity ambiguity = {.use = use, .name = name};
    const Object *own = copies.names.count ? copies.object : NULL;
    EACH (entry, found) {
        bool is_system = object_is_system(entry->object);
        if (is_foreign(arena, source_name(arena, main_symbol(entry)), own_crate) || (is_system && use.opens_region)) {
            PUSH(arena, ambiguity.foreign, *entry);
        } else if (!is_system && !entry->is_async_body) {
            own = entry->object;
            strings_add_once(arena, &own_names, path_of(arena, entry));
        }
    }
    if (!own || ambiguity.foreign.count == 0)
        return;
    ambiguity.remedy = strings_contain(own_names, name) ? format(arena, "set `object: %s`", own->path)
                                                        : format(arena, "write %s", join_some(arena, own_names, 3));
    if (use.opens_region)
        PUSH(arena, doubts->of_members, ambiguity);
    else
        doubt_ambiguity(arena, &ambiguity, ambiguity.foreign, &doubts->caveats);
}

void doubt_undecodable(Arena *arena, NameUse use, Objects objects, const char *name, Entries found, Doubts *doubts)
{
    Pattern pattern = pattern_compile(arena, name);
    Strings symbols = undecodable_symbols(arena, objects, &pattern), missed = {0};
    EACH (symbol, symbols)
        if (!entries_have_symbol(found, *symbol))
            PUSH(arena, missed, *symbol);
    if (missed.count)
        doubt_name(arena, use, NOTE_NAME, explain_undecodable(arena, &pattern, missed), &doubts->caveats);
}

/* C code often gives a function several names on purpose. Such aliases are mostly weak or begin with an underscore, and
 * have no debug information. */
static bool may_be_alias(const Object *object, const char *symbol)
{
    SCRATCH(arena);
    const char *name = copy_bytes(&arena, symbol, strcspn(symbol, "@"));
    if (!equal(demangle(&arena, symbol), name))
        return false;
    const Symbol *found = object_function(object, symbol);
    if (!found || found->is_weak || *symbol == '_')
        return true;
    return debug_info_unit(object_debug_info(object), found->address) &&
           !describes_function(object, source_name(&arena, name));
}

static bool is_named(Arena *arena, LocatedTexts names, const char *symbol)
{
    EACH (name, names) {
        Pattern pattern = pattern_compile(arena, name->text);
        if (pattern_match_symbol(&pattern, symbol))
            return true;
    }
    return false;
}

void doubt_shared_code(Arena *arena, NameUse use, LocatedTexts names, Entries found, Doubts *doubts)
{
    EACH (entry, found) {
        if (entry->symbols.count < 2 || entry->ifunc || object_is_system(entry->object))
            continue;
        SCRATCH(scratch);
        Strings meant = {0}, others = {0};
        Strings unnamed = {0};
        EACH (symbol, entry->symbols)
            if (!is_named(&scratch, names, *symbol))
                PUSH(&scratch, unnamed, *symbol);
        EACH (symbol, entry->symbols)
            if (unnamed.count && !strings_contain(unnamed, *symbol) && !may_be_alias(entry->object, *symbol))
                PUSH(&scratch, meant, source_name(&scratch, *symbol));
        EACH (symbol, unnamed)
            if (meant.count && !strings_contain(meant, source_name(&scratch, *symbol)) &&
                !may_be_alias(entry->object, *symbol))
                strings_add_once(&scratch, &others, source_name(&scratch, *symbol));
        if (others.count)
            doubt_name(arena, use, NOTE_FOLDED, explain_folding(arena, meant.items[0], others), &doubts->caveats);
    }
}
