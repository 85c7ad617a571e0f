#include "symbols/inlines.h"

#include <dwarf.h>

#include "base/table.h"
#include "symbols/async.h"
#include "symbols/debug_info.h"
#include "symbols/demangle.h"
#include "symbols/foreign.h"

enum { MAX_DIE_DEPTH = 256, MAX_CALLERS = 200 };

typedef struct {
    const void *die;
    const bool *matches; /* for each query; NULL if none does */
} Origin;

typedef struct {
    Arena *results;
    Arena scratch;
    const InlineQuery *queries;
    size_t count;
    Table origins;
    Strings inline_namespaces;
} Search;

static const char *attribute_text(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static bool follow(Dwarf_Die *die, unsigned reference)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr(die, reference, &attribute), die) != NULL;
}

static const char *symbol_of(Dwarf_Die *die)
{
    const char *name = attribute_text(die, DW_AT_linkage_name);
    name = name ? name : attribute_text(die, DW_AT_MIPS_linkage_name);
    return name ? name : attribute_text(die, DW_AT_name);
}

/* A function with internal linkage has no mangled name in DWARF, only its scopes. */
static const char *scoped_name(Arena *arena, Dwarf_Die die, const char *name)
{
    for (int hops = 0; hops < 4 && (follow(&die, DW_AT_abstract_origin) || follow(&die, DW_AT_specification));)
        hops++;
    Dwarf_Die *scopes = NULL;
    int count = dwarf_getscopes_die(&die, &scopes);
    for (int i = 1; i < count - 1; i++)
        if (dwarf_diename(&scopes[i]))
            name = format(arena, "%s::%s", dwarf_diename(&scopes[i]), name);
    free(scopes);
    return name;
}

static bool matches(Search *search, const InlineQuery *query, Dwarf_Die *origin)
{
    const char *symbol = symbol_of(origin), *name = attribute_text(origin, DW_AT_name);
    const Signature *wanted = &query->pattern->signature;
    if (!symbol || wanted->scopes.count == 0)
        return false;
    Match weakest = MAX(query->weakest, MATCH_PAST_INLINE_NAMESPACE);
    Pattern pattern = *query->pattern;
    pattern.inline_namespaces = search->inline_namespaces;
    if (is_async_name(name) && match_owner_of_closure(&pattern, symbol) >= weakest)
        return true;
    if (query->wants_only_async)
        return false;
    Arena *arena = &search->scratch;
    if (!name || !equal(name, symbol))
        return pattern_match_symbol(&pattern, symbol) >= weakest &&
               !(query->wants_only_own && is_foreign(arena, source_name(arena, symbol), query->own_crate));
    const char *last = wanted->scopes.items[wanted->scopes.count - 1].name;
    if (!glob_match(last, copy_bytes(arena, name, strcspn(name, "<"))))
        return false;
    pattern.signature.parameters = NULL; /* the name says nothing of them */
    name = scoped_name(arena, *origin, name);
    return pattern_match_name(&pattern, name) >= weakest &&
           !(query->wants_only_own && is_foreign(arena, name, query->own_crate));
}

static const bool *matches_of(Search *search, Dwarf_Die *origin)
{
    const Origin *known = table_get(&search->origins, &origin->addr);
    if (known)
        return known->matches;
    bool *found = NULL;
    for (size_t i = 0; i < search->count; i++)
        if (matches(search, &search->queries[i], origin)) {
            found = found ? found : NEW(&search->scratch, bool, search->count);
            found[i] = true;
        }
    ((Origin *)table_put(&search->scratch, &search->origins, &origin->addr))->matches = found;
    return found;
}

static void note_inlined(Search *search, Dwarf_Die origin, Dwarf_Die *caller)
{
    const bool *found = follow(&origin, DW_AT_abstract_origin) ? matches_of(search, &origin) : NULL;
    const char *symbol = found ? symbol_of(caller) : NULL;
    for (size_t i = 0; symbol && i < search->count; i++) {
        const InlineQuery *query = &search->queries[i];
        const Strings *measured = query->measured;
        if (!found[i] || query->found->callers.count >= MAX_CALLERS || matches(search, query, caller) ||
            (measured && measured->count &&
             bsearch(&symbol, measured->items, measured->count, sizeof symbol, compare_strings)))
            continue;
        strings_add_once(search->results, &query->found->callers, demangle(search->results, symbol));
        query->found->is_async_body |= is_async_name(attribute_text(&origin, DW_AT_name));
    }
}

/* `caller` is the function, with code of its own, that holds this part of the tree. */
static void visit_children(Search *search, Dwarf_Die *parent, Dwarf_Die *caller, int depth)
{
    Dwarf_Die die;
    if (depth > MAX_DIE_DEPTH || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        Dwarf_Die *holder = caller;
        if (tag == DW_TAG_subprogram)
            holder = dwarf_hasattr(&die, DW_AT_low_pc) || dwarf_hasattr(&die, DW_AT_ranges) ? &die : NULL;
        if (tag == DW_TAG_inlined_subroutine && caller)
            note_inlined(search, die, caller);
        if (tag != DW_TAG_enumeration_type && tag != DW_TAG_call_site)
            visit_children(search, &die, holder, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static bool has_scoped_name(const InlineQuery *queries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (queries[i].pattern->signature.scopes.count > 1)
            return true;
    return false;
}

const char *find_inliners(Arena *arena, const Object *object, const InlineQuery *queries, size_t count)
{
    if (count == 0)
        return NULL;
    DebugInfo info = debug_info_open(object->path);
    Search search = {.results = arena, .queries = queries, .count = count, .origins = TABLE(void *, Origin)};
    if (has_scoped_name(queries, count) && !object_is_system(object))
        debug_info_inline_namespaces(&search.scratch, &info, &search.inline_namespaces);
    Dwarf_CU *unit = NULL;
    Dwarf_Die root, split_root;
    uint8_t kind;
    bool has_units = false, lacks_split_unit = false;
    while (info.dwarf && dwarf_get_units(info.dwarf, unit, &unit, NULL, &kind, &root, &split_root) == 0) {
        has_units = true;
        lacks_split_unit |= kind == DW_UT_skeleton && !split_root.addr;
        visit_children(&search, kind == DW_UT_skeleton && split_root.addr ? &split_root : &root, NULL, 0);
    }
    debug_info_close(&info);
    arena_release(&search.scratch);
    if (lacks_split_unit)
        return "its debug information is split, and a .dwo file is missing or packed in a .dwp; keep the .dwo files, "
               "or build without -gsplit-dwarf";
    if (!has_units && object->has_debug_sections)
        return "this elfutils cannot read its debug information; if that is compressed with zstd, use -gz=zlib";
    return NULL;
}

const char *inlining_remedy(const Inliners *inliners)
{
    return inliners->is_async_body ? "poll it as a Pin<Box<dyn Future>>" : "mark it noinline";
}
