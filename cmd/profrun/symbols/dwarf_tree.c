#include "symbols/dwarf_tree.h"

#include <dwarf.h>

#include "base/files.h"

enum { MAX_DIE_DEPTH = 1024, MAX_REFERENCE_HOPS = 4 };

/* A namespace, class or function, as the stretch of the unit's bytes that its children take. */
typedef struct {
    uint64_t start, end;
    const char *name; /* or NULL */
    size_t parent;    /* its index + 1, or 0 */
} NamedScope;
typedef VECTOR(NamedScope) NamedScopes;

typedef struct {
    Dwarf_CU *unit;
    NamedScopes scopes; /* in the order of their starts */
} UnitScopes;

DwarfTree dwarf_tree_open(const Object *object)
{
    DwarfTree tree = {.info = debug_info_open(object->path), .scopes = TABLE(Dwarf_CU *, UnitScopes)};
    GElf_Shdr header;
    tree.code.start = UINT64_MAX;
    for (Elf_Scn *section = NULL; tree.info.dwarf && (section = elf_nextscn(dwarf_getelf(tree.info.dwarf), section));)
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR))
            tree.code =
                (CodeRange){MIN(tree.code.start, header.sh_addr), MAX(tree.code.end, header.sh_addr + header.sh_size)};
    return tree;
}

void dwarf_tree_close(DwarfTree *tree)
{
    debug_info_close(&tree->info);
    arena_release(&tree->arena);
}

bool dwarf_tree_next_unit(const DwarfTree *tree, DwarfUnit *unit)
{
    uint8_t kind;
    if (!tree->info.dwarf ||
        dwarf_get_units(tree->info.dwarf, unit->handle, &unit->handle, NULL, &kind, &unit->root, &unit->content) != 0)
        return false;
    unit->lacks_content = kind == DW_UT_skeleton && !unit->content.addr;
    if (kind != DW_UT_skeleton || unit->lacks_content)
        unit->content = unit->root;
    return true;
}

/* Moves to the next sibling, and returns NULL; or else returns where the siblings end. `children_end` is the same for
 * the DIE's own children, if they were visited. clang does not record it, so libdw would go through them again. */
static char *advance(Dwarf_Die *die, char *children_end)
{
    if (children_end) {
        *die = (Dwarf_Die){.addr = children_end + 1, .cu = die->cu};
        return children_end[1] ? NULL : children_end + 1;
    }
    Dwarf_Die next = {0};
    int result = dwarf_siblingof(die, &next);
    *die = result == 0 ? next : (Dwarf_Die){0};
    return result == 0 ? NULL : next.addr;
}

typedef struct {
    const DwarfTree *tree;
    const CodeVisitor *visitor;
    bool stays_in_function;
} Walk;

typedef struct {
    Dwarf_Die *function; /* NULL outside one that has code */
    uint64_t entry;
    int copies, depth;
} Nesting;

/* gcc lists a function's cold part after the one that it begins with. */
static uint64_t entry_of(const DwarfTree *tree, Dwarf_Die *function)
{
    Dwarf_Addr base, start, end;
    if (!dwarf_hasattr(function, DW_AT_low_pc) && !dwarf_hasattr(function, DW_AT_ranges))
        return 0;
    bool has_code = dwarf_ranges(function, 0, &base, &start, &end) > 0;
    return has_code && start >= tree->code.start && start < tree->code.end ? start : 0;
}

static bool may_hold_code(int tag)
{
    return tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block ||
           tag == DW_TAG_namespace || tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
           tag == DW_TAG_union_type || tag == DW_TAG_enumeration_type || tag == DW_TAG_module ||
           tag == DW_TAG_try_block || tag == DW_TAG_catch_block || tag == DW_TAG_interface_type;
}

static char *visit_children(const Walk *walk, Dwarf_Die *parent, Nesting nesting);

static char *visit(const Walk *walk, Dwarf_Die *die, Nesting nesting)
{
    const CodeVisitor *visitor = walk->visitor;
    int tag = dwarf_tag(die);
    if (!may_hold_code(tag) || (tag == DW_TAG_subprogram && walk->stays_in_function))
        return NULL;
    if (tag == DW_TAG_subprogram) {
        uint64_t entry = entry_of(walk->tree, die);
        nesting = (Nesting){entry ? die : NULL, entry, 0, nesting.depth};
        if (entry && visitor->function)
            visitor->function(visitor->self, die, entry);
    } else if (tag == DW_TAG_inlined_subroutine) {
        if (!nesting.function || !visitor->copy)
            return NULL;
        visitor->copy(visitor->self, die, nesting.function, nesting.entry, ++nesting.copies);
    }
    return visit_children(walk, die, nesting);
}

/* Returns where they end, or NULL if that is not known. */
static char *visit_children(const Walk *walk, Dwarf_Die *parent, Nesting nesting)
{
    Dwarf_Die die;
    char *end = NULL;
    if (nesting.depth++ > MAX_DIE_DEPTH || dwarf_child(parent, &die) != 0)
        return NULL;
    while (die.addr && !end)
        end = advance(&die, visit(walk, &die, nesting));
    return end;
}

void dwarf_tree_visit_unit(const DwarfTree *tree, Dwarf_Die *unit, const CodeVisitor *visitor)
{
    visit_children(&(Walk){tree, visitor, false}, unit, (Nesting){0});
}

void dwarf_tree_visit_function(const DwarfTree *tree, Dwarf_Die *function, const CodeVisitor *visitor)
{
    visit_children(&(Walk){tree, visitor, true}, function, (Nesting){function, entry_of(tree, function), 0, 0});
}

void die_ranges(Arena *arena, Dwarf_Die *die, CodeRanges *ranges)
{
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
        if (start < end)
            PUSH(arena, *ranges, (CodeRange){start, end});
}

bool die_follow(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    return dwarf_formref_die(dwarf_attr(die, attribute, &found), die) != NULL;
}

static const char *text_of(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    return dwarf_formstring(dwarf_attr_integrate(die, attribute, &found));
}

const char *die_name(Dwarf_Die *die)
{
    return text_of(die, DW_AT_name);
}

const char *die_linkage_name(Dwarf_Die *die)
{
    const char *name = text_of(die, DW_AT_linkage_name);
    return name ? name : text_of(die, DW_AT_MIPS_linkage_name);
}

uint32_t die_number(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &number) == 0 ? (uint32_t)number : 0;
}

const char *unit_path(Arena *arena, Dwarf_Die *unit, const char *path)
{
    const char *folder = text_of(unit, DW_AT_comp_dir);
    return path_normal(arena, folder && *folder == '/' ? path_join(arena, folder, path) : path);
}

/* The number is of the unit that has the attribute, which after LTO is not the DIE's own. */
const char *die_file(Arena *arena, Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word number;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &number) != 0 ||
        !dwarf_cu_die(found.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    const char *path = dwarf_filesrc(files, number, NULL, NULL);
    return path && !equal(path, "???") ? unit_path(arena, &unit, path) : NULL;
}

static char *add_scopes(Arena *arena, NamedScopes *scopes, Dwarf_Die *parent, size_t parent_number, int depth)
{
    Dwarf_Die die;
    char *end = NULL;
    if (depth > MAX_DIE_DEPTH || dwarf_child(parent, &die) != 0)
        return NULL;
    while (die.addr && !end) {
        int tag = dwarf_tag(&die);
        char *children_end = NULL;
        if (may_hold_code(tag) && tag != DW_TAG_inlined_subroutine && dwarf_haschildren(&die)) {
            PUSH(arena, *scopes,
                 (NamedScope){(uintptr_t)die.addr, .name = dwarf_diename(&die), .parent = parent_number});
            size_t number = scopes->count;
            children_end = add_scopes(arena, scopes, &die, number, depth + 1);
            scopes->items[number - 1].end = (uintptr_t)children_end;
        }
        end = advance(&die, children_end);
    }
    return end;
}

/* dwarf_getscopes_die would go through the whole unit for each name. */
static NamedScopes scopes_of(DwarfTree *tree, Dwarf_Die *die)
{
    uint32_t known = tree->scopes.count;
    UnitScopes *row = table_put(&tree->arena, &tree->scopes, &die->cu);
    Dwarf_Die unit;
    if (tree->scopes.count > known && dwarf_diecu(die, &unit, NULL, NULL))
        add_scopes(&tree->arena, &row->scopes, &unit, 0, 0);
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
    for (int hops = 0; hops < MAX_REFERENCE_HOPS &&
                       (die_follow(&function, DW_AT_abstract_origin) || die_follow(&function, DW_AT_specification));)
        hops++;
    if (!name || die_is_in_c(&function))
        return name;
    NamedScopes scopes = scopes_of(tree, &function);
    uint64_t place = (uintptr_t)function.addr;
    size_t number = count_up_to(scopes.items, scopes.count, sizeof(NamedScope), place - 1);
    for (; number; number = scopes.items[number - 1].parent) {
        const NamedScope *scope = &scopes.items[number - 1];
        if (place >= scope->end)
            continue;
        if (scope->name && *scope->name != '<')
            name = format(arena, "%s::%s", scope->name, name);
        else if (starts_with(name, "operator()"))
            name = format(arena, "{lambda}::%s", name);
    }
    return name;
}
