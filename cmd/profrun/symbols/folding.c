#include "symbols/folding.h"

#include <dwarf.h>

#include "base/files.h"
#include "symbols/code.h"
#include "symbols/debug_info.h"
#include "symbols/demangle.h"
#include "symbols/inlines.h"
#include "symbols/unit_filter.h"

enum { MAX_SOURCE_SIZE = 32 << 20, MAX_CALL_SITES = 2000, MAX_SEARCHES = 20 };

typedef struct {
    const char *path, *text; /* the text is "" if it cannot be read */
} Source;

typedef struct {
    Arena arena;
    Object *object;
    DebugInfo info;
    VECTOR(Source) sources;
    Strings seen; /* names at call sites */
    int searches; /* each goes through all of the debug information */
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

/* A call's column is that of its path, as in a::b(x), or with g++ that of the parenthesis. NULL if it is no call. */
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

static int stop_at_name(Dwarf_Die *function, void *name)
{
    return dwarf_diename(function) && equal(dwarf_diename(function), name) ? DWARF_CB_ABORT : DWARF_CB_OK;
}

bool describes_function(const Object *object, const char *name)
{
    DwarfTree tree = dwarf_tree_open(object);
    UnitFilter filter = unit_filter_for_names(&tree.arena, &tree, (SoughtWords){&(SoughtWord){name, true}, 1, 1});
    bool is_found = false;
    for (DwarfUnit unit = {0}; !is_found && dwarf_tree_next_unit(&tree, &unit);)
        is_found = unit_may_have_name(&filter, &unit) && dwarf_getfuncs(&unit.root, stop_at_name, (void *)name, 0) > 0;
    dwarf_tree_close(&tree);
    return is_found;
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

static bool is_inlined(Search *search, const char *name)
{
    InlineQuery query = {.pattern = pattern_compile(&search->arena, name)};
    find_inlined(&search->arena, search->object, &query, 1);
    return query.found.count > 0;
}

/* rustc describes no function that it has dropped, so its sources must show the definition. */
static bool is_in_rust_source(Search *search, Dwarf_Die *unit, const char *name)
{
    Dwarf_Files *files;
    size_t count;
    const char *definition = format(&search->arena, "fn %s", name);
    if (dwarf_getsrcfiles(unit, &files, &count) != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *text = source_text(search, unit, dwarf_filesrc(files, i, NULL, NULL));
        while ((text = strstr(text, definition)))
            if (!is_word(*(text += strlen(definition))))
                return true;
    }
    return false;
}

/* The function that the source calls at a branch, if it is defined but has no code; or NULL. */
static const char *dropped_callee(Search *search, Dwarf_Die *unit, uint64_t address)
{
    int line, column;
    Dwarf_Line *place = dwarf_getsrc_die(unit, address);
    const char *path = place ? dwarf_linesrc(place, NULL, NULL) : NULL;
    if (!path || dwarf_lineno(place, &line) != 0 || dwarf_linecol(place, &column) != 0)
        return NULL;
    const char *name = name_called_at(&search->arena, source_text(search, unit, path), line, column);
    if (!name || strings_contain(search->seen, name))
        return NULL;
    PUSH(&search->arena, search->seen, name);
    if (has_code(search, name) || ++search->searches > MAX_SEARCHES)
        return NULL;
    /* In Rust, one that DWARF knows was inlined. */
    bool is_dropped = dwarf_srclang(unit) == DW_LANG_Rust
                          ? is_in_rust_source(search, unit, name) && !describes_function(search->object, name)
                          : describes_function(search->object, name) && !is_inlined(search, name);
    return is_dropped ? name : NULL;
}

/* The function that is nothing but this branch, if its unit says that it has no code; or NULL. */
static const char *undescribed_jump(Search *search, Dwarf_Die *unit, uint64_t address, const Entry *kept)
{
    const Symbol *holder = object_function_at(search->object, address);
    Dwarf_Die first;
    if (!holder || holder->address != address || holder->size > MAX_BRANCH_LENGTH || dwarf_child(unit, &first) != 0 ||
        dwarf_srclang(unit) == DW_LANG_Mips_Assembler || unit_function_at(unit, address))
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
    uint64_t start;
    const Elf_Data *code = object_section(search->object, ".text", &start);
    Branches branches =
        code ? code_branches_to(&search->arena, search->object, start, code->d_size, targets) : (Branches){0};
    branches.count = MIN(branches.count, MAX_CALL_SITES);
    EACH (branch, branches) {
        Dwarf_Die *unit = is_among(search, entries, branch->from) ? NULL : debug_info_unit(&search->info, branch->from);
        for (size_t i = 0; unit && i < entries.count; i++) {
            const Entry *entry = &entries.items[i];
            if (entry->address != branch->to || !equal(entry->object->path, search->object->path))
                continue;
            const char *name = undescribed_jump(search, unit, branch->from, entry);
            if (name || (name = dropped_callee(search, unit, branch->from)))
                strings_add_once(arena, &folded[i], copy(arena, name));
        }
    }
}

Strings *find_folded(Arena *arena, const Object *object, Entries entries)
{
    Strings *folded = NEW(arena, Strings, entries.count);
    Error ignored;
    Search search = {.info = debug_info_open(object->path)};
    if (search.info.dwarf && (search.object = object_open(&search.arena, object->path, &ignored))) {
        look_at_branches(arena, &search, entries, folded);
        object_close(search.object);
    }
    debug_info_close(&search.info);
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
