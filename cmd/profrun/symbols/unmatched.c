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

/* Offers as many of each name's last scopes as the user wrote. */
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

static bool has_dwarf(const Object *object)
{
    DebugInfo info = debug_info_open(object->path);
    bool is_found = info.dwarf != NULL;
    debug_info_close(&info);
    return is_found;
}

bool fail_on_unmatched(Arena *arena, const Program *program, Objects searched, const Pattern *pattern, Place place,
                       Error *error)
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

    Strings callers = {0};
    EACH (object, searched)
        if (searched.count == 1 || !object_is_system(*object))
            find_inliners(arena, *object, &(InlineQuery){.pattern = pattern, .callers = &callers}, 1);
    if (callers.count)
        return FAIL_AT(error, place,
                       "'%s' is inlined everywhere, so it is never called: it is part of %s\n"
                       "  measure a caller, or mark it noinline",
                       pattern->text, join_some(arena, callers, 6));

    const Object *first = searched.items[0];
    bool is_program = first == program->executable;
    const char *name = is_program ? program->name : first->path, *cause = "";
    if (first->is_stripped)
        cause = format(
            arena, "\n  %s is stripped: use an unstripped build, install its debug symbols, or give an address", name);
    else if (!has_dwarf(first))
        cause = "\n  it may have been inlined; build with -g, and profrun can tell";
    return FAIL_AT(error, place, "no function named '%s' in %s%s%s%s\n  `profrun list %s` shows them all.%s",
                   pattern->text, name, searched.count > 1 ? " or its libraries" : "",
                   nearest_spelling(arena, searched, pattern), cause, name,
                   is_program ? " For a plug-in, or a program that this one starts, set 'object'." : "");
}
