#include "symbols/unmatched.h"

#include "base/spelling.h"
#include "symbols/debug_info.h"
#include "symbols/demangle.h"
#include "symbols/inlines.h"

static Strings overloads_of(Arena *arena, Objects searched, Pattern pattern)
{
    Strings overloads = {0};
    pattern.signature.parameters = NULL;
    EACH (object, searched)
        EACH (symbol, (*object)->functions)
            if (overloads.count < 50 && pattern_match_symbol(&pattern, symbol->name))
                strings_add_once(arena, &overloads, source_name(arena, symbol->name));
    return overloads;
}

/* Compares only the last scopes of each function's name, as many as the user wrote. */
static const char *nearest_spelling(Arena *arena, Objects searched, const Pattern *pattern)
{
    Spelling spelling = {.wanted = signature_path(arena, &pattern->signature, 0)};
    EACH (object, searched)
        EACH (symbol, (*object)->functions) {
            SCRATCH(scratch);
            Signature signature = signature_parse(&scratch, source_name(&scratch, symbol->name));
            size_t dropped = signature.scopes.count - MIN(signature.scopes.count, pattern->signature.scopes.count);
            if (dropped > 0) {
                signature.scopes.items += dropped;
                signature.scopes.count -= dropped;
            }
            if (spelling_offer(&spelling, signature_path(&scratch, &signature, 0)))
                spelling.best = copy(arena, spelling.best);
        }
    return spelling_hint(arena, &spelling);
}

/* A function may be known by another path than its own, through Rust's `pub use` or C++'s `using`, or by inheritance.
 */
static const char *in_other_scopes(Arena *arena, Objects searched, const Pattern *pattern)
{
    size_t count = pattern->signature.scopes.count;
    if (count < 2)
        return "";
    InlineQuery query = {.pattern = pattern_compile(arena, pattern->signature.scopes.items[count - 1].name)};
    Strings all = {0}, names = {0};
    EACH (object, searched) {
        if (object_is_system(*object))
            continue;
        find_inlined(arena, *object, &query, 1);
        EACH (symbol, (*object)->functions)
            if (pattern_match_symbol(&query.pattern, symbol->name))
                PUSH(arena, all, symbol->name);
    }
    EACH (function, query.found)
        PUSH(arena, all, function->symbol);
    const char *outermost = format(arena, "%s::", pattern->signature.scopes.items[0].name);
    EACH (symbol, all) {
        Signature signature = signature_parse(arena, source_name(arena, *symbol));
        const char *path = signature_path(arena, &signature, 0);
        if (starts_with(path, outermost) && names.count < 50)
            strings_add_once(arena, &names, format(arena, "'%s'", path));
    }
    return names.count
               ? format(arena, "\n  did you mean %s%s?", names.count > 1 ? "one of " : "", join_some(arena, names, 4))
               : "";
}

/* The last scope as a mangled name spells it: its length and then its name, as in 5parse. */
static const char *mangled_word(Arena *arena, const Pattern *pattern)
{
    size_t count = pattern->signature.scopes.count;
    const char *name = count ? pattern->signature.scopes.items[count - 1].name : "";
    return format(arena, "%zu%s", strlen(name), name);
}

Strings undecodable_symbols(Arena *arena, Objects objects, const Pattern *pattern)
{
    Strings symbols = {0};
    const char *word = mangled_word(arena, pattern);
    uint64_t trigrams = trigrams_of(word);
    EACH (object, objects)
        EACH (symbol, (*object)->functions)
            if (*word != '0' && !(trigrams & ~symbol->trigrams) && strstr(symbol->name, word) &&
                !is_auxiliary_code(symbol->name) && is_undecodable(symbol->name))
                PUSH(arena, symbols, symbol->name);
    return symbols;
}

const char *explain_undecodable(Arena *arena, const Pattern *pattern, Strings symbols)
{
    const char *first = symbols.items[0], *word = mangled_word(arena, pattern);
    return format(arena,
                  "the symbol %s%s holds the name '%s', but does not demangle, so it is not matched; if it is meant, "
                  "add the name \"%.*s*\"",
                  first, symbols.count > 1 ? ", among others," : "", pattern->text,
                  (int)(strstr(first, word) + strlen(word) - first), first);
}

bool fail_on_unmatched(Arena *arena, const Program *program, Objects searched, const Pattern *pattern, Place place,
                       const char *needs_calls, Error *error)
{
    if (searched.count == 0)
        return FAIL_AT(error, place,
                       "%s is a script, so there is nowhere to look for '%s'\n"
                       "  name the real program in the region, as in {functions: NAME, object: PATH}",
                       program->name, pattern->text);
    Strings overloads = pattern->signature.parameters ? overloads_of(arena, searched, *pattern) : (Strings){0};
    if (overloads.count)
        return FAIL_AT(error, place, "no overload is '%s'\n  there are: %s", pattern->text,
                       join_some(arena, overloads, 8));

    Strings undecodable = undecodable_symbols(arena, searched, pattern);
    if (undecodable.count)
        return FAIL_AT(error, place, "no function named '%s'\n  %s", pattern->text,
                       explain_undecodable(arena, pattern, undecodable));

    InlineQuery query = {.pattern = *pattern};
    EACH (object, searched)
        if (searched.count == 1 || !object_is_system(*object))
            find_inlined(arena, *object, &query, 1);
    Strings hosts = inlined_hosts(arena, query.found);
    if (hosts.count)
        return FAIL_AT(error, place,
                       "'%s' is inlined everywhere, so it is never called: it is part of %s\n"
                       "  %s needs real calls; name a caller, or %s",
                       pattern->text, join_some(arena, hosts, 6), needs_calls, inlining_remedy(query.found));
    if (query.found.count)
        return FAIL_AT(error, place,
                       "'%s' is inlined everywhere, and debug information assigns no instruction to it\n"
                       "  name a caller, or %s",
                       pattern->text, inlining_remedy(query.found));
    const Object *first = searched.items[0];
    bool is_program = first == program->executable;
    const char *name = is_program ? program->name : first->path, *cause = "";
    const char *hint = in_other_scopes(arena, searched, pattern);
    hint = *hint ? hint : nearest_spelling(arena, searched, pattern);
    if (first->is_stripped)
        cause = format(
            arena, "\n  %s is stripped: use an unstripped build, install its debug symbols, or give an address", name);
    else if (!object_debug_info(first)->dwarf)
        cause = "\n  it may have been inlined; build with -g, so that profrun can find inlined copies";
    else if (!*hint)
        cause = "\n  if the source has it, the compiler dropped it, or folded it into an identical function";
    return FAIL_AT(error, place, "no function named '%s' in %s%s%s%s\n  `profrun list %s` shows them all.%s",
                   pattern->text, name, searched.count > 1 ? " or its libraries" : "", hint, cause, name,
                   is_program ? " For a plug-in, or a program that this one starts, set 'object'." : "");
}
