#include "symbols/folding.h"

#include <dwarf.h>

#include "base/files.h"
#include "symbols/code.h"
#include "symbols/debug_info.h"
#include "symbols/demangle.h"
#include "symbols/die_cursor.h"
#include "symbols/inlines.h"
#include "symbols/line_table.h"
#include "symbols/unit_filter.h"

enum { MAX_SOURCE_SIZE = 32 << 20, MAX_CALL_SITES = 2000, MAX_THUNK_SIZE = 11 };

typedef struct {
    const char *path, *text; /* the text is "" if it cannot be read */
} Source;

/* A function that has no code, and that the source calls at a place where the machine code calls an entry. */
typedef struct {
    const char *name;
    size_t entry;
    bool is_rust;
} Callee;

typedef struct {
    Arena arena;
    const Object *object;
    DebugInfo *info;
    VECTOR(Source) sources;
    Strings seen; /* names at call sites */
    VECTOR(Callee) callees;
} Search;

static const char *source_text(Search *search, Dwarf_Die *unit, const char *path)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    path = path_join(&search->arena, folder ? folder : ".", path);
    EACH (source, search->sources)
        if (equal(source->path, path))
            return source->text;
    Error ignored;
    Text content;
    bool is_read = is_file(path) && read_file(&search->arena, path, MAX_SOURCE_SIZE, &content, &ignored);
    PUSH(&search->arena, search->sources, (Source){path, is_read ? content.data : ""});
    return is_read ? content.data : "";
}

/* The name of the function that the source calls at a line and column; or NULL if no call is there. The column is that
 * of the start of a::b(x), or, with g++, that of the parenthesis. */
static const char *name_called_at(Arena *arena, const char *text, int line, int column)
{
    const char *start = text;
    for (int i = 1; i < line && start; i++)
        start = (start = strchr(start, '\n')) ? start + 1 : NULL;
    if (!start || column < 1 || (size_t)column > strcspn(start, "\n"))
        return NULL;
    const char *end = start + column - 1;
    while (is_word(*end) || (*end == ':' && end[1] != '<' && !starts_with(end, "::<")))
        end++;
    const char *name = end;
    while (name > start && is_word(name[-1]))
        name--;
    return name < end && (*end == '(' || starts_with(end, "::<")) ? copy_bytes(arena, name, (size_t)(end - name))
                                                                  : NULL;
}

/* For each name, whether debug information defines a function with that name. */
static bool *find_described(Arena *arena, const Object *object, Strings names)
{
    bool *is_described = NEW(arena, bool, names.count);
    size_t left = names.count;
    DwarfTree tree = dwarf_tree_open(object);
    SoughtWords words = {0};
    EACH (name, names)
        PUSH(&tree.arena, words, (SoughtWord){*name, true});
    UnitFilter filter = unit_filter_for_names(&tree.arena, &tree, words);
    Dwarf_Die root;
    for (Dwarf_CU *handle = NULL; left && debug_info_next_unit(tree.info, &handle, &root);) {
        SCRATCH(scratch);
        DwarfUnit unit = dwarf_unit_of(handle);
        if (!unit_may_have_name(&filter, &unit))
            continue;
        for (DieCursor cursor = die_cursor_at(&scratch, &unit.root); left && die_cursor_next(&cursor);) {
            bool is_definition = cursor.tag == DW_TAG_subprogram && !dwarf_hasattr(&cursor.die, DW_AT_declaration);
            const char *name = is_definition ? die_name(&cursor.die) : NULL;
            for (size_t i = 0; name && i < names.count; i++)
                if (!is_described[i] && (is_described[i] = equal(name, names.items[i])))
                    left--;
        }
    }
    dwarf_tree_close(&tree);
    return is_described;
}

bool describes_function(const Object *object, const char *name)
{
    SCRATCH(arena);
    return *find_described(&arena, object, (Strings){&name, 1, 1});
}

static bool has_code(const Search *search, const char *name)
{
    SCRATCH(arena);
    Pattern pattern = pattern_compile(&arena, name);
    EACH (symbol, search->object->functions)
        if (pattern_match_symbol(&pattern, symbol->name))
            return true;
    return false;
}

/* rustc describes no function that it has dropped, so its sources must show the definition. */
static bool is_in_rust_source(Search *search, Dwarf_Die *unit, const char *name)
{
    const UnitLines *table = unit_lines(search->object, unit);
    const char *definition = format(&search->arena, "fn %s", name);
    for (size_t i = 0; i < table->files.count; i++) {
        const char *path = unit_lines_path(&search->arena, table, i);
        const char *text = path ? source_text(search, unit, path) : "";
        while ((text = strstr(text, definition)))
            if (!is_word(*(text += strlen(definition))))
                return true;
    }
    return false;
}

/* Notes the function that the source calls at a branch, if that has no code. */
static void note_callee(Search *search, Dwarf_Die *unit, uint64_t address, size_t entry)
{
    const UnitLines *table = unit_lines(search->object, unit);
    const LineRow *row = unit_lines_row_at(table, address);
    const char *path = row ? unit_lines_path(&search->arena, table, row->file) : NULL;
    if (!path)
        return;
    const char *name =
        name_called_at(&search->arena, source_text(search, unit, path), (int)row->line, (int)row->column);
    if (!name || strings_contain(search->seen, name))
        return;
    PUSH(&search->arena, search->seen, name);
    bool is_rust = dwarf_srclang(unit) == DW_LANG_Rust;
    if (!has_code(search, name) && (!is_rust || is_in_rust_source(search, unit, name)))
        PUSH(&search->arena, search->callees, (Callee){name, entry, is_rust});
}

/* Keeps the callees that are defined and were not inlined. Each of the two tests is one pass through the debug
 * information. */
static void keep_dropped(Search *search)
{
    Arena *arena = &search->arena;
    Strings names = {0};
    EACH (callee, search->callees)
        PUSH(arena, names, callee->name);
    const bool *is_described = find_described(arena, search->object, names);
    /* rustc describes no function that it has dropped, so a Rust function that DWARF describes was inlined. */
    KEEP_THOSE(search->callees, callee, is_described[callee - search->callees.items] != callee->is_rust);
    InlineQuery *queries = NEW(arena, InlineQuery, search->callees.count);
    for (size_t i = 0; i < search->callees.count; i++)
        queries[i].pattern = pattern_compile(arena, search->callees.items[i].name);
    find_inlined(arena, search->object, queries, search->callees.count);
    KEEP_THOSE(search->callees, callee, queries[callee - search->callees.items].found.count == 0);
}

/* The name of the function that consists only of the branch at `address`, if debug information describes no function
 * there; or NULL. */
static const char *undescribed_jump(Search *search, Dwarf_Die *unit, uint64_t address, const Entry *kept)
{
    const Symbol *holder = object_function_at(search->object, address);
    Dwarf_Die first;
    if (!holder || holder->size > MAX_THUNK_SIZE ||
        code_instruction_at(search->object, holder->address).address != address || dwarf_child(unit, &first) != 0 ||
        dwarf_srclang(unit) == DW_LANG_Mips_Assembler || debug_info_function_at(search->info, address))
        return NULL;
    const char *name = source_name(&search->arena, holder->name);
    return equal(name, source_name(&search->arena, kept->symbols.items[0])) ? NULL : name;
}

static bool is_among(const Search *search, Entries entries, uint64_t address)
{
    EACH (entry, entries)
        if (address - entry->address < entry->size && equal(entry->object->path, search->object->path))
            return true;
    return false;
}

static void look_at_branches(Arena *arena, Search *search, Entries entries, Strings *folded)
{
    CodeAddresses targets = {0};
    EACH (entry, entries)
        if (equal(entry->object->path, search->object->path))
            PUSH(&search->arena, targets, entry->address);
    Branches branches =
        code_branches_to(&search->arena, search->object, code_text_ranges(&search->arena, search->object), targets);
    branches.count = MIN(branches.count, MAX_CALL_SITES);
    EACH (branch, branches) {
        Dwarf_Die *unit = is_among(search, entries, branch->from) ? NULL : debug_info_unit(search->info, branch->from);
        for (size_t i = 0; unit && i < entries.count; i++) {
            const Entry *entry = &entries.items[i];
            if (entry->address != branch->to || !equal(entry->object->path, search->object->path))
                continue;
            const char *name = undescribed_jump(search, unit, branch->from, entry);
            if (name)
                strings_add_once(arena, &folded[i], copy(arena, name));
            else
                note_callee(search, unit, branch->from, i);
        }
    }
    if (search->callees.count)
        keep_dropped(search);
    EACH (callee, search->callees)
        strings_add_once(arena, &folded[callee->entry], copy(arena, callee->name));
}

Strings *find_folded(Arena *arena, const Object *object, Entries entries)
{
    Strings *folded = NEW(arena, Strings, entries.count);
    Search search = {.object = object, .info = object_debug_info(object)};
    if (search.info->dwarf && !search.info->supplement.missing)
        look_at_branches(arena, &search, entries, folded);
    arena_release(&search.arena);
    return folded;
}

const char *explain_folding(Arena *arena, const char *kept, Strings folded)
{
    return format(arena,
                  "'%s' shares its code with %s, whose calls count as its own; build without folding identical code "
                  "(-fno-ipa-icf, -Wl,--icf=none, or rustc's opt-level=1), or measure a caller",
                  kept, join_some(arena, folded, 4));
}
