#include "symbols/dwarf_tree.h"

#include <dwarf.h>

#include "base/files.h"
#include "symbols/die_cursor.h"

/* A namespace, class or function, with the range of the unit's bytes that it and its children occupy. */
typedef struct {
    uint64_t start, end;
    const char *name; /* or NULL */
    size_t parent;    /* its index + 1, or 0 */
    size_t depth;
} NamedScope;
typedef VECTOR(NamedScope) NamedScopes;

typedef struct {
    Dwarf_CU *unit;
    NamedScopes scopes; /* in the order of their starts */
} UnitScopes;

DwarfTree dwarf_tree_open(const Object *object)
{
    return (DwarfTree){.info = object_debug_info(object), .scopes = TABLE(Dwarf_CU *, UnitScopes)};
}

void dwarf_tree_close(DwarfTree *tree)
{
    arena_release(&tree->arena);
}

DwarfUnit dwarf_unit_of(Dwarf_CU *handle)
{
    DwarfUnit unit = {.handle = handle};
    uint8_t kind = 0;
    dwarf_cu_info(handle, NULL, &kind, &unit.root, &unit.content, NULL, NULL, NULL);
    unit.lacks_content = kind == DW_UT_skeleton && !unit.content.addr;
    if (kind != DW_UT_skeleton || unit.lacks_content)
        unit.content = unit.root;
    return unit;
}

bool dwarf_tree_next_unit(const DwarfTree *tree, DwarfUnit *unit)
{
    Dwarf_CU *next;
    if (!tree->info->dwarf || tree->info->supplement.missing ||
        dwarf_get_units(tree->info->dwarf, unit->handle, &next, NULL, NULL, NULL, NULL) != 0)
        return false;
    *unit = dwarf_unit_of(next);
    return true;
}

/* The start of the first range is the entry, since gcc lists a function's cold half second. */
static uint64_t entry_of(const DwarfTree *tree, DieCursor *function)
{
    Dwarf_Addr base, start, end;
    bool has_code = function->has_code && dwarf_ranges(&function->die, 0, &base, &start, &end) > 0;
    return has_code && start >= tree->info->code.start && start < tree->info->code.end ? start : 0;
}

/* A function or a copy that the cursor is in. */
typedef struct {
    size_t depth;
    Dwarf_Die function;
    uint64_t entry; /* 0 if the function has no code, or is not wanted */
    int copies;
} Nesting;

void dwarf_tree_visit(const DwarfTree *tree, Dwarf_Die *root, const CodeVisitor *visitor)
{
    SCRATCH(arena);
    DieCursor cursor = die_cursor_at(&arena, root);
    bool stays_in_function = cursor.tag == DW_TAG_subprogram;
    VECTOR(Nesting) open = {0};
    PUSH(&arena, open, (Nesting){0, *root, stays_in_function ? entry_of(tree, &cursor) : 0, 0});
    while (die_cursor_next(&cursor)) {
        while (AT(open, open.count - 1)->depth >= cursor.depth)
            open.count--;
        if (cursor.tag != DW_TAG_subprogram && cursor.tag != DW_TAG_inlined_subroutine)
            continue;
        Nesting nesting = *AT(open, open.count - 1);
        nesting.depth = cursor.depth;
        if (cursor.tag == DW_TAG_subprogram) {
            nesting = (Nesting){cursor.depth, cursor.die, stays_in_function ? 0 : entry_of(tree, &cursor), 0};
            if (nesting.entry && visitor->function)
                visitor->function(visitor->self, &cursor.die, nesting.entry);
        } else if (nesting.entry && visitor->copy) {
            visitor->copy(visitor->self, &cursor.die, &nesting.function, nesting.entry, ++nesting.copies);
        }
        PUSH(&arena, open, nesting);
    }
}

void die_ranges(Arena *arena, Dwarf_Die *die, CodeRanges *ranges)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
        if (start < end)
            PUSH(arena, *ranges, (CodeRange){start, end});
}

const char *unit_path(Arena *arena, Dwarf_Die *unit, const char *path)
{
    /* This also looks in the skeleton of a split unit. */
    Dwarf_Attribute found;
    const char *folder = dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &found));
    return path_normal(arena, folder && *folder == '/' ? path_join(arena, folder, path) : path);
}

/* The file number belongs to the line table of the unit that has the attribute. After LTO, that is not the DIE's own
 * unit. */
const char *die_file(Arena *arena, Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word number;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(die_attribute(die, attribute, &found), &number) != 0 ||
        !dwarf_cu_die(found.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    const char *path = dwarf_filesrc(files, number, NULL, NULL);
    return path && !equal(path, "???") ? unit_path(arena, &unit, path) : NULL;
}

static bool is_scope(unsigned tag)
{
    return tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace ||
           tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type ||
           tag == DW_TAG_enumeration_type || tag == DW_TAG_module || tag == DW_TAG_try_block ||
           tag == DW_TAG_catch_block || tag == DW_TAG_interface_type;
}

static NamedScopes read_scopes(Arena *arena, Dwarf_Die *unit)
{
    SCRATCH(scratch);
    NamedScopes scopes = {0};
    size_t open = 0;
    for (DieCursor cursor = die_cursor_at(&scratch, unit); die_cursor_next(&cursor);) {
        uint64_t place = (uintptr_t)cursor.die.addr;
        for (; open && AT(scopes, open - 1)->depth >= cursor.depth; open = scopes.items[open - 1].parent)
            scopes.items[open - 1].end = place;
        if (cursor.has_children && is_scope(cursor.tag)) {
            PUSH(arena, scopes, (NamedScope){place, UINT64_MAX, die_name(&cursor.die), open, cursor.depth});
            open = scopes.count;
        }
    }
    return scopes;
}

/* dwarf_getscopes_die would go through the whole unit for each name. */
static NamedScopes scopes_of(DwarfTree *tree, Dwarf_Die *die)
{
    uint32_t known = tree->scopes.count;
    UnitScopes *row = table_put(&tree->arena, &tree->scopes, &die->cu);
    Dwarf_Die unit;
    if (tree->scopes.count > known && dwarf_diecu(die, &unit, NULL, NULL))
        row->scopes = read_scopes(&tree->arena, &unit);
    return row->scopes;
}

bool die_is_in_c(Dwarf_Die *die)
{
    Dwarf_Die unit;
    int language = dwarf_diecu(die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 || language == DW_LANG_C11;
}

const char *dwarf_tree_scoped_name(DwarfTree *tree, Arena *arena, Dwarf_Die function)
{
    const char *name = die_name(&function);
    function = die_declaration(function);
    if (!name || die_is_in_c(&function))
        return name;
    NamedScopes scopes = scopes_of(tree, &function);
    uint64_t place = (uintptr_t)function.addr;
    size_t number = count_up_to(scopes.items, scopes.count, sizeof(NamedScope), place - 1);
    for (; number; number = scopes.items[number - 1].parent) {
        const NamedScope *scope = AT(scopes, number - 1);
        if (place >= scope->end)
            continue;
        if (scope->name && *scope->name != '<')
            name = format(arena, "%s::%s", scope->name, name);
        else if (starts_with(name, "operator()"))
            name = format(arena, "{lambda}::%s", name);
    }
    return name;
}
