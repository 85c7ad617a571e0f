#include "symbols/inlines.h"

#include <dwarf.h>

#include "symbols/async.h"
#include "symbols/demangle.h"
#include "symbols/unit_filter.h"

enum { MAX_HOST_NAMES = 200 };

/* The abstract origin of some copies: the source function that was inlined. */
typedef struct {
    const void *key; /* its DIE, or its mangled name */
    /* For each query, the function's index in `found` plus 1, or 0. NULL if no query matches. */
    const size_t *places;
} Origin;

typedef struct {
    Arena *results;
    DwarfTree tree;
    const Object *object;
    InlineQuery *queries;
    size_t count;
    Table origins, symbols;
    Strings inline_namespaces; /* of the units in `read_units` */
    Table read_units;
    CodeRanges ranges;
    InlinedRange last; /* so that a host's symbol is copied once */
} Search;

static bool is_in_fortran(Dwarf_Die *die)
{
    Dwarf_Die unit;
    int language = dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 || language == DW_LANG_Fortran95 ||
           language == DW_LANG_Fortran03 || language == DW_LANG_Fortran08;
}

/* For a function with no mangled name. */
static Match match_by_scopes(Search *search, Pattern pattern, Dwarf_Die *origin, const char *name,
                             InlinedFunction *found)
{
    SCRATCH(arena);
    if (pattern.lower_needle && strstr(name, pattern.lower_needle) && is_in_fortran(origin))
        pattern = pattern_compile(&arena, pattern.lower_glob);
    const Signature *wanted = &pattern.signature;
    if (wanted->scopes.count == 0)
        return MATCH_NONE;
    const Scope *last = AT(wanted->scopes, wanted->scopes.count - 1);
    if (last->is_operator ? !starts_with(name, "operator")
                          : !glob_match(last->name, copy_bytes(&arena, name, strcspn(name, "<"))))
        return MATCH_NONE;
    pattern.signature.parameters = NULL; /* a name that is not mangled has no parameters to compare */
    found->symbol = dwarf_tree_scoped_name(&search->tree, &search->tree.arena, *origin);
    Dwarf_Die unit;
    found->lacks_scopes = equal(found->symbol, name) && !die_is_in_c(origin) &&
                          dwarf_diecu(origin, &unit, NULL, NULL) && !unit_has_scopes(&unit);
    return found->lacks_scopes ? MATCH_PAST_INLINE_NAMESPACE : pattern_match_name(&pattern, found->symbol);
}

static Match match_function(Search *search, Pattern pattern, Dwarf_Die *origin, const char *name,
                            InlinedFunction *found)
{
    pattern.inline_namespaces = search->inline_namespaces;
    return found->is_mangled ? pattern_match_symbol(&pattern, found->symbol)
                             : match_by_scopes(search, pattern, origin, name, found);
}

/* Reading a unit's inline namespaces takes a walk through the unit, so it is done only after a near miss. Returns
 * whether any namespace was new. */
static bool read_inline_namespaces(Search *search, Dwarf_Die *origin)
{
    Dwarf_Die declaration = die_declaration(*origin), unit;
    size_t known = search->inline_namespaces.count;
    if (!table_get(&search->read_units, &declaration.cu) && dwarf_diecu(&declaration, &unit, NULL, NULL)) {
        table_add(&search->tree.arena, &search->read_units, &declaration.cu);
        unit_inline_namespaces(&search->tree.arena, &unit, &search->inline_namespaces);
    }
    return search->inline_namespaces.count > known;
}

static const size_t *match_origin(Search *search, Dwarf_Die *origin)
{
    size_t *places = NULL;
    const char *name = die_name(origin), *mangled = die_linkage_name(origin);
    mangled = mangled && name && equal(mangled, name) ? NULL : mangled;
    for (size_t i = 0; (name || mangled) && i < search->count; i++) {
        InlineQuery *query = &search->queries[i];
        InlinedFunction found = {search->object, mangled, .is_mangled = mangled != NULL};
        found.match = match_function(search, query->pattern, origin, name, &found);
        bool is_near_miss = !found.match && found.symbol && query->pattern.signature.scopes.count > 1 &&
                            pattern_may_match(&query->pattern, found.symbol);
        if (is_near_miss && !object_is_system(search->object) && read_inline_namespaces(search, origin))
            found.match = match_function(search, query->pattern, origin, name, &found);
        if (!found.match && mangled && is_async_name(name)) {
            found.match = match_owner_of_closure(&query->pattern, mangled);
            found.is_async_body = true;
        }
        if (!found.match)
            continue;
        found.symbol = copy(search->results, found.symbol);
        found.file = query->wants_files ? die_file(search->results, origin, DW_AT_decl_file) : NULL;
        found.line = die_number(origin, DW_AT_decl_line);
        PUSH(search->results, query->found, found);
        places = places ? places : NEW(&search->tree.arena, size_t, search->count);
        places[i] = query->found.count;
    }
    return places;
}

/* The linker merges equal strings from all units, so the address of a mangled name identifies the function. */
static const size_t *places_of(Search *search, Dwarf_Die *origin)
{
    const char *mangled = die_linkage_name(origin);
    if (!mangled)
        return match_origin(search, origin);
    uint32_t known = search->symbols.count;
    Origin *row = table_put(&search->tree.arena, &search->symbols, &mangled);
    if (search->symbols.count > known)
        row->places = match_origin(search, origin);
    return row->places;
}

static void note_copy(void *self, Dwarf_Die *inlined, Dwarf_Die *function, uint64_t entry, int depth)
{
    (void)depth;
    Search *search = self;
    Dwarf_Die origin = *inlined;
    if (!die_follow(&origin, DW_AT_abstract_origin))
        return;
    uint32_t known = search->origins.count;
    Origin *row = table_put(&search->tree.arena, &search->origins, &origin.addr);
    if (search->origins.count > known)
        row->places = places_of(search, &origin);
    if (!row->places)
        return;
    if (search->last.host != entry) {
        const char *symbol = die_linkage_name(function) ? die_linkage_name(function) : die_name(function);
        search->last = (InlinedRange){.host = entry, .host_symbol = copy(search->results, symbol ? symbol : "???")};
    }
    search->ranges.count = 0;
    die_ranges(&search->tree.arena, inlined, &search->ranges);
    for (size_t i = 0; i < search->count; i++)
        for (size_t j = 0; row->places[i] && j < search->ranges.count; j++)
            PUSH(search->results, search->queries[i].found.items[row->places[i] - 1].ranges,
                 (InlinedRange){search->ranges.items[j], entry, search->last.host_symbol});
}

/* Debug information has each function's plain name. Fortran's is in lower case. */
static SoughtWords words_of(Arena *arena, const InlineQuery *queries, size_t count)
{
    SoughtWords words = {0};
    for (size_t i = 0; i < count; i++) {
        const Pattern *pattern = &queries[i].pattern;
        const char *needle = pattern->last_needle, *lower = lower_case(arena, needle);
        PUSH(arena, words, (SoughtWord){needle, !pattern->has_wildcard});
        if (!equal(lower, needle))
            PUSH(arena, words, (SoughtWord){lower, !pattern->has_wildcard});
    }
    return words;
}

const char *find_inlined(Arena *arena, const Object *object, InlineQuery *queries, size_t count)
{
    if (count == 0)
        return NULL;
    Search search = {arena,
                     dwarf_tree_open(object),
                     object,
                     queries,
                     count,
                     .origins = TABLE(void *, Origin),
                     .symbols = TABLE(void *, Origin),
                     .read_units = TABLE(void *, void *)};
    Arena *scratch = &search.tree.arena;
    UnitFilter filter = unit_filter_for_names(scratch, &search.tree, words_of(scratch, queries, count));
    bool has_units = false, lacks_split_unit = false;
    for (DwarfUnit unit = {0}; dwarf_tree_next_unit(&search.tree, &unit);) {
        has_units = true;
        lacks_split_unit |= unit.lacks_content;
        if (unit_may_have_name(&filter, &unit) && unit_has_copies(&unit))
            dwarf_tree_visit(&search.tree, &unit.content, &(CodeVisitor){&search, NULL, note_copy});
    }
    dwarf_tree_close(&search.tree);
    if (object_debug_info(object)->supplement.missing)
        return explain_missing_supplement(arena, object_debug_info(object));
    if (lacks_split_unit)
        return "its debug information is split, and a .dwo file is missing or packed in a .dwp; keep the .dwo files, "
               "or build without -gsplit-dwarf";
    if (!has_units && object->has_debug_sections)
        return "this elfutils cannot read its debug information; if that is compressed with zstd, use -gz=zlib";
    return NULL;
}

Strings inlined_hosts(Arena *arena, InlinedFunctions functions)
{
    Strings symbols = {0}, names = {0};
    EACH (function, functions)
        EACH (range, function->ranges)
            if (symbols.count < MAX_HOST_NAMES)
                strings_add_once(arena, &symbols, range->host_symbol);
    EACH (symbol, symbols)
        strings_add_once(arena, &names, demangle(arena, *symbol));
    return names;
}

const char *inlining_remedy(InlinedFunctions functions)
{
    EACH (function, functions)
        if (function->is_async_body)
            return "poll it as a Pin<Box<dyn Future>>";
    return "mark it noinline";
}
