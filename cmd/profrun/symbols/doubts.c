#include "symbols/doubts.h"

#include "symbols/debug_info.h"
#include "symbols/demangle.h"
#include "symbols/folding.h"
#include "symbols/unmatched.h"

static const char *name_in_source(Arena *arena, const Entry *entry)
{
    return source_name(arena, entry->symbols.items[entry->symbols.count - 1]);
}

void doubt_standard_library(Arena *arena, NameUse use, const char *name, Entries found, Doubts *doubts)
{
    Entries standard = {0};
    Strings standard_names = {0}, own_names = {0};
    const Entry *own = NULL;
    for (size_t i = 0; found.count > 1 && !strpbrk(name, "*?") && i < found.count; i++) {
        const Entry *entry = &found.items[i];
        const char *in_source = name_in_source(arena, entry);
        Signature signature = signature_parse(arena, in_source);
        const char *path = signature_path(arena, &signature, 0);
        bool is_system = object_is_system(entry->object);
        if (is_in_standard_namespace(arena, in_source) || (is_system && use.opened_region)) {
            PUSH(arena, standard, *entry);
            strings_add_once(arena, &standard_names,
                             is_system ? format(arena, "%s in %s", path, entry->object->path) : path);
        } else if (!is_system && !entry->is_async_body) {
            own = entry;
            strings_add_once(arena, &own_names, path);
        }
    }
    if (!own || standard.count == 0)
        return;
    const char *remedy = strings_contain(own_names, name) ? format(arena, "set `object: %s`", own->object->path)
                                                          : format(arena, "write %s", join_some(arena, own_names, 3));
    PUSH(arena, *doubts,
         (Doubt){format(arena, "%s: '%s' also matches the standard library's %s; for yours alone, %s", use.subject,
                        name, join_some(arena, standard_names, 3), remedy),
                 use.opened_region ? standard : (Entries){0}, use.opened_region});
}

void doubt_undecodable(Arena *arena, NameUse use, Objects objects, const char *name, Entries found, Doubts *doubts)
{
    Pattern pattern = pattern_compile(arena, name);
    Strings symbols = undecodable_symbols(arena, objects, &pattern), missed = {0};
    EACH (symbol, symbols)
        if (!entries_have_symbol(found, *symbol))
            PUSH(arena, missed, *symbol);
    if (missed.count)
        PUSH(arena, *doubts,
             (Doubt){.warning = format(arena, "%s: %s", use.subject, explain_undecodable(arena, &pattern, missed))});
}

/* C gives a function further names on purpose. Those are mostly weak or reserved, and have no debug information. */
static bool may_be_alias(const Object *object, const char *symbol)
{
    SCRATCH(arena);
    const char *name = copy_bytes(&arena, symbol, strcspn(symbol, "@"));
    if (!equal(demangle(&arena, symbol), name))
        return false;
    const Symbol *found = object_function(object, symbol);
    if (!found || found->is_weak || *symbol == '_')
        return true;
    DebugInfo info = debug_info_open(object->path);
    bool is_alias =
        debug_info_unit(&info, found->address) && !debug_info_has_function(&info, source_name(&arena, name));
    debug_info_close(&info);
    return is_alias;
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
            PUSH(arena, *doubts,
                 (Doubt){.warning =
                             format(arena, "%s: %s", use.subject, explain_folding(arena, meant.items[0], others))});
    }
}
