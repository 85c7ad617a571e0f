#include "symbols/debug_info.h"

#include <dwarf.h>
#include <fcntl.h>
#include <unistd.h>

#include "symbols/die.h"
#include "symbols/die_cursor.h"

/* With no debug link, the standard search guesses at file names that valgrind does not try. */
static int find_debuginfo(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base, const char *path,
                          const char *link, GElf_Word checksum, char **found)
{
    int fd = link ? dwfl_standard_find_debuginfo(module, user_data, name, base, path, link, checksum, found)
                  : dwfl_build_id_find_debuginfo(module, user_data, name, base, path, link, checksum, found);
    if (fd >= 0)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fd;
}

static Dwfl_Module *open_module(Dwfl **dwfl, const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debuginfo};
    *dwfl = dwfl_begin(&callbacks);
    int fd = *dwfl ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    Dwfl_Module *module = fd >= 0 ? dwfl_report_elf(*dwfl, path, path, fd, 0, true) : NULL;
    if (fd >= 0 && !module)
        close(fd);
    return module && dwfl_report_end(*dwfl, NULL, NULL) == 0 ? module : NULL;
}

/* Asking for the DWARF would find the file too, but would also unpack it, which is slow for libc. */
const char *find_symbol_file(Arena *arena, const char *path)
{
    Dwfl *dwfl;
    Dwfl_Module *module = open_module(&dwfl, path);
    const char *found = NULL;
    if (module && dwfl_module_getsymtab(module) > 0)
        dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, &found);
    found = found ? copy(arena, found) : NULL;
    dwfl_end(dwfl);
    return found;
}

void debug_info_open(DebugInfo *info, const char *path)
{
    Dwarf_Addr bias;
    Dwfl_Module *module = open_module(&info->dwfl, path);
    info->was_opened = true;
    info->dwarf = module ? dwfl_module_getdwarf(module, &bias) : NULL;
    if (!info->dwarf)
        return;
    const char *separate = NULL;
    dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, &separate);
    info->supplement = supplement_attach(&info->arena, info->dwarf, separate ? separate : path);
    info->code = elf_code_range(dwarf_getelf(info->dwarf));
}

void debug_info_close(DebugInfo *info)
{
    dwfl_end(info->dwfl);
    supplement_close(&info->supplement);
    arena_release(&info->arena);
    *info = (DebugInfo){0};
}

const char *explain_missing_supplement(Arena *arena, const DebugInfo *info)
{
    if (!info->supplement.missing)
        return NULL;
    return format(arena,
                  "dwz moved part of its debug information to %s, which is missing or of another build; put that file "
                  "back, or build without dwz",
                  info->supplement.missing);
}

/* Start with `*unit` set to NULL. */
static bool next_own_unit(const DebugInfo *info, Dwarf_CU **unit, Dwarf_Die *root)
{
    return info->dwarf && dwarf_get_units(info->dwarf, *unit, unit, NULL, NULL, root, NULL) == 0;
}

bool debug_info_next_unit(const DebugInfo *info, Dwarf_CU **unit, Dwarf_Die *root)
{
    Dwarf *dwarf = *unit ? dwarf_cu_getdwarf(*unit) : info->dwarf;
    if (!dwarf || info->supplement.missing)
        return false;
    if (dwarf_get_units(dwarf, *unit, unit, NULL, NULL, root, NULL) == 0)
        return true;
    Dwarf *shared = dwarf == info->dwarf ? dwarf_getalt(dwarf) : NULL;
    return shared && dwarf_get_units(shared, NULL, unit, NULL, NULL, root, NULL) == 0;
}

void debug_info_live_ranges(Arena *arena, const DebugInfo *info, Dwarf_Die *die, CodeRanges *ranges)
{
    Dwarf_Addr base;
    CodeRange range;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &range.start, &range.end)) > 0;)
        if (is_live_code(info->code, range))
            PUSH(arena, *ranges, range);
}

/* libdw's own lookup is not used: it needs .debug_aranges, which clang does not write, and it mistakes code that the
 * linker dropped for live code. */
static void read_unit_ranges(DebugInfo *info)
{
    SCRATCH(scratch);
    CodeRanges ranges = {0};
    Dwarf_Die root;
    size_t number = 0;
    for (Dwarf_CU *unit = NULL; next_own_unit(info, &unit, &root); number++) {
        ranges.count = 0;
        debug_info_live_ranges(&scratch, info, &root, &ranges);
        EACH (range, ranges)
            PUSH(&info->arena, info->unit_ranges, (UnitRange){*range, number, root});
    }
    SORT(info->unit_ranges, compare_numbered_ranges);
    info->has_unit_ranges = true;
}

Dwarf_Die *debug_info_unit(DebugInfo *info, uint64_t address)
{
    if (!info->has_unit_ranges)
        read_unit_ranges(info);
    UnitRange *found = RANGE_AROUND(info->unit_ranges, address);
    return found ? &found->root : NULL;
}

const char *debug_info_function_at(DebugInfo *info, uint64_t address)
{
    SCRATCH(arena);
    Dwarf_Die *unit = debug_info_unit(info, address);
    if (!unit)
        return NULL;
    CodeRanges ranges = {0};
    for (DieCursor cursor = die_cursor_at(&arena, unit); die_cursor_next(&cursor); ranges.count = 0) {
        if (cursor.tag == DW_TAG_subprogram && cursor.has_code)
            debug_info_live_ranges(&arena, info, &cursor.die, &ranges);
        EACH (range, ranges)
            if (address >= range->start && address < range->end)
                return die_name(&cursor.die) ? die_name(&cursor.die) : "";
    }
    return NULL;
}

void unit_inline_namespaces(Arena *arena, Dwarf_Die *unit, Strings *names)
{
    SCRATCH(scratch);
    for (DieCursor cursor = die_cursor_at(&scratch, unit); die_cursor_next(&cursor);) {
        bool is_inline = cursor.tag == DW_TAG_namespace && dwarf_hasattr(&cursor.die, DW_AT_export_symbols);
        const char *name = is_inline ? die_name(&cursor.die) : NULL;
        if (name && !strings_contain(*names, name))
            PUSH(arena, *names, copy(arena, name));
    }
}

void debug_info_inline_namespaces(Arena *arena, const DebugInfo *info, Strings *names)
{
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL; debug_info_next_unit(info, &unit, &root);)
        unit_inline_namespaces(arena, &root, names);
}

/* Paths and seeds differ between builds of the same code. */
static bool shapes_code(const char *flag)
{
    bool is_of_kind =
        starts_with(flag, "-O") || starts_with(flag, "-f") || starts_with(flag, "-m") || starts_with(flag, "-std=");
    return is_of_kind && !strchr(flag, '/') && !starts_with(flag, "-frandom-seed");
}

Strings debug_info_flags(Arena *arena, const DebugInfo *info)
{
    Strings producers = {0}, flags = {0};
    Dwarf_Die root;
    Dwarf_Attribute attribute;
    for (Dwarf_CU *unit = NULL; next_own_unit(info, &unit, &root);) {
        const char *producer = dwarf_formstring(dwarf_attr(&root, DW_AT_producer, &attribute));
        if (producer && (producers.count == 0 || !equal(producer, producers.items[producers.count - 1])))
            PUSH(arena, producers, producer);
    }
    EACH (producer, producers) {
        Strings words = split(arena, *producer, ' ');
        EACH (word, words)
            if (shapes_code(*word))
                strings_add_once(arena, &flags, *word);
    }
    SORT(flags, compare_strings);
    return flags;
}

/* Whether every unit uses the first line table. Before DWARF 5, a table's paths also depend on the unit's own folder,
 * so one table is not enough. */
static bool needs_only_first_line_table(const DebugInfo *info)
{
    Dwarf_Die root;
    Dwarf_Half version;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(info->dwarf, unit, &unit, &version, NULL, &root, NULL) == 0;)
        if (version < 5 || die_number(&root, DW_AT_stmt_list) != 0)
            return false;
    return true;
}

DwarfKind debug_info_kind(const DebugInfo *info)
{
    if (info->supplement.is_of_dwarf_5)
        return needs_only_first_line_table(info) ? DWARF_5_SUPPLEMENTED_SINGLE : DWARF_5_SUPPLEMENTED;
    Dwarf_Die root;
    Dwarf_Half version;
    Dwarf_Attribute attribute;
    uint8_t type;
    for (Dwarf_CU *unit = NULL;
         info->dwarf && dwarf_get_units(info->dwarf, unit, &unit, &version, &type, &root, NULL) == 0;) {
        const char *producer = dwarf_formstring(dwarf_attr(&root, DW_AT_producer, &attribute));
        if (version >= 5 && type == DW_UT_skeleton)
            return DWARF_5_SPLIT;
        if (version >= 5 && producer && strstr(producer, "clang"))
            return DWARF_5_FROM_CLANG;
    }
    return DWARF_OTHER;
}
