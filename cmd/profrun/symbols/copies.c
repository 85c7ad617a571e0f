#include "symbols/copies.h"

#include "symbols/demangle.h"
#include "symbols/foreign.h"
#include "symbols/frame_index.h"

static void add_found_in(CopyFinder *finder, const Object *object, const char *name, InlinedFunctions *found)
{
    Arena *arena = finder->arena;
    const InlineQuery *queries = NULL;
    EACH (searched, finder->searched)
        queries = searched->object == object ? searched->queries : queries;
    if (!queries) {
        InlineQuery *asked = NEW(arena, InlineQuery, finder->names.count);
        for (size_t i = 0; i < finder->names.count; i++)
            asked[i].pattern = pattern_compile(arena, finder->names.items[i]);
        const char *problem = find_inlined(arena, object, asked, finder->names.count);
        PUSH(arena, finder->searched, (SearchedObject){object, asked, problem});
        queries = asked;
    }
    for (size_t i = 0; i < finder->names.count; i++)
        if (equal(finder->names.items[i], name))
            EACH (function, queries[i].found)
                if (function->ranges.count)
                    PUSH(arena, *found, *function);
}

InlinedFunctions copies_find(CopyFinder *finder, const Object *only, const char *name)
{
    InlinedFunctions found = {0};
    EACH (object, finder->program->objects)
        if (only ? *object == only : *object == finder->program->executable || !object_is_system(*object))
            add_found_in(finder, *object, name, &found);
    return found;
}

Match copies_best_match(InlinedFunctions copies)
{
    Match best = MATCH_NONE;
    EACH (function, copies)
        best = MAX(best, function->match);
    return best;
}

static const char *name_of(Arena *arena, const InlinedFunction *function)
{
    return function->is_mangled ? source_name(arena, function->symbol) : function->symbol;
}

/* A bare name such as `next` matches much that is inlined from the standard library, and nobody means that. */
static void drop_foreign(Arena *arena, const Program *program, Entries entries, Copies *copies)
{
    Strings symbols = {0};
    EACH (entry, entries)
        if (!object_is_system(entry->object))
            EACH (symbol, entry->symbols)
                if (!is_in_standard_namespace(arena, source_name(arena, *symbol)))
                    PUSH(arena, symbols, *symbol);
    EACH (function, copies->functions)
        if (!is_in_standard_namespace(arena, name_of(arena, function)))
            PUSH(arena, symbols, function->symbol);
    if (symbols.count == 0)
        return;
    const char *own_crate = find_own_crate(arena, program->executable, symbols);
    KEEP_THOSE(copies->functions, function, !is_foreign(arena, name_of(arena, function), own_crate));
    EACH (function, copies->functions) {
        Signature signature = signature_parse(arena, name_of(arena, function));
        if (!function->is_async_body)
            strings_add_once(arena, &copies->own_names, signature_path(arena, &signature, 0));
    }
}

/* Apart from its body, an async function only creates a future, so copies of that code do not matter. */
static void drop_makers_of_futures(Entries entries, InlinedFunctions *copies)
{
    bool is_async = false;
    EACH (entry, entries)
        is_async |= entry->is_async_body;
    EACH (function, *copies)
        is_async |= function->is_async_body;
    KEEP_THOSE(*copies, function, function->is_async_body || !is_async);
}

static bool is_declared_at(Entries entries, const InlinedFunction *function)
{
    SCRATCH(arena);
    bool is_found = false;
    FrameIndex *index = frame_index_open(&arena, function->object);
    EACH (entry, entries) {
        const SourceFrame *frame = entry->object == function->object ? frame_index_find(index, entry->address) : NULL;
        is_found |= frame && source_frame_outermost(frame)->line == function->line;
    }
    frame_index_close(index);
    return is_found;
}

/* gcc does not mangle a static function's name in DWARF. Its overloads differ in where they are declared. */
static void choose_overload(Entries entries, Copies *copies)
{
    const InlinedFunction *first = NULL;
    KEEP_THOSE(copies->functions, function,
               function->is_mangled || function->lacks_scopes || !entries.count || is_declared_at(entries, function));
    EACH (function, copies->functions)
        if (!function->is_mangled && entries.count == 0) {
            first = first ? first : function;
            copies->has_mixed_overloads |= function->line != first->line;
        }
}

/* Whether all the copies come from libraries' sources. The system's headers define some of libc's functions inline, and
 * such a copy must not be mistaken for a function of the user's with the same name. */
static bool are_of_libraries(Arena *arena, const Pattern *pattern, InlinedFunctions copies)
{
    InlineQuery query = {*pattern, .wants_files = true};
    EACH (function, copies)
        if (function == copies.items || function->object != function[-1].object)
            find_inlined(arena, function->object, &query, 1);
    EACH (function, query.found)
        if (function->match == copies.items[0].match && function->file && !is_library_source(function->file))
            return false;
    return true;
}

Copies copies_choose(CopyFinder *finder, const NameLookup *lookup, Entries entries, InlinedFunctions found)
{
    Arena *arena = finder->arena;
    Pattern pattern = pattern_compile(arena, lookup->name.text);
    Copies copies = {.functions = found};
    Match best = MAX(lookup->best, lookup->of_copies);
    KEEP_THOSE(copies.functions, function, function->match >= best || function->lacks_scopes);
    bool is_of_system = !lookup->only && entries.count && !entries_have_own(entries) &&
                        are_of_libraries(arena, &pattern, copies.functions);
    EACH (entry, entries)
        if (is_of_system && (entry == entries.items || entry->object != entry[-1].object))
            add_found_in(finder, entry->object, lookup->name.text, &copies.functions);
    KEEP_THOSE(copies.functions, function, function->match >= best || function->lacks_scopes);
    if (pattern.has_wildcard)
        return copies;
    if (!is_of_system)
        drop_foreign(arena, finder->program, entries, &copies);
    drop_makers_of_futures(entries, &copies.functions);
    if (pattern.signature.parameters)
        choose_overload(entries, &copies);
    return copies;
}

InlinedFunctions copies_outside(Arena *arena, InlinedFunctions copies, Entries entries)
{
    SCRATCH(scratch);
    Table counted = TABLE(Location, Location);
    EACH (entry, entries)
        table_add(&scratch, &counted, &(Location){entry->object, entry->address});
    InlinedFunctions outside = {0};
    EACH (function, copies) {
        InlinedFunction rest = *function;
        rest.ranges.items = NULL;
        rest.ranges.count = rest.ranges.capacity = 0;
        EACH (range, function->ranges)
            if (!table_get(&counted, &(Location){function->object, range->host}))
                PUSH(arena, rest.ranges, *range);
        if (rest.ranges.count)
            PUSH(arena, outside, rest);
    }
    return outside;
}
