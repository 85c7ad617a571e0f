#include "symbols/debug_info.h"

#include <dwarf.h>

#include "symbols/die_cursor.h"

/* With no debug link, the standard search guesses at file names that valgrind does not try. */
static int find_debuginfo(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base, const char *path,
                          const char *link, GElf_Word checksum, char **found)
{
    if (link)
        return dwfl_standard_find_debuginfo(module, user_data, name, base, path, link, checksum, found);
    return dwfl_build_id_find_debuginfo(module, user_data, name, base, path, link, checksum, found);
}

static Dwfl_Module *open_module(Dwfl **dwfl, const char *path)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_debuginfo};
    *dwfl = dwfl_begin(&callbacks);
    Dwfl_Module *module = *dwfl ? dwfl_report_elf(*dwfl, path, path, -1, 0, true) : NULL;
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

DebugInfo debug_info_open(const char *path)
{
    DebugInfo info = {0};
    Dwarf_Addr bias;
    Dwfl_Module *module = open_module(&info.dwfl, path);
    info.dwarf = module ? dwfl_module_getdwarf(module, &bias) : NULL;
    return info;
}

void debug_info_close(DebugInfo *info)
{
    dwfl_end(info->dwfl);
    *info = (DebugInfo){0};
}

/* dwfl_module_addrdie needs a table of address ranges, which clang does not write. Then it goes unit by unit. */
Dwarf_Die *debug_info_unit(const DebugInfo *info, uint64_t address)
{
    Dwfl_Module *module = info->dwarf ? dwfl_addrmodule(info->dwfl, address) : NULL;
    Dwarf_Addr bias;
    Dwarf_Die *listed = module ? dwfl_module_addrdie(module, address, &bias) : NULL;
    if (listed && dwarf_haspc(listed, address) > 0)
        return listed;
    for (Dwarf_Die *unit = NULL; module && (unit = dwfl_module_nextcu(module, unit, &bias));)
        if (dwarf_haspc(unit, address) > 0)
            return unit;
    return NULL;
}

const char *debug_info_source(const DebugInfo *info, uint64_t address, int *line)
{
    *line = 0;
    Dwarf_Die *unit = debug_info_unit(info, address);
    Dwarf_Line *found = unit ? dwarf_getsrc_die(unit, address) : NULL;
    const char *file = found ? dwarf_linesrc(found, NULL, NULL) : NULL;
    return file && dwarf_lineno(found, line) == 0 ? file : "???";
}

typedef struct {
    uint64_t address;
    const char *name;
} FunctionSearch;

static int name_if_holder(Dwarf_Die *function, void *argument)
{
    FunctionSearch *search = argument;
    if (dwarf_haspc(function, search->address) <= 0)
        return DWARF_CB_OK;
    search->name = dwarf_diename(function) ? dwarf_diename(function) : "";
    return DWARF_CB_ABORT;
}

const char *unit_function_at(Dwarf_Die *unit, uint64_t address)
{
    FunctionSearch search = {address, NULL};
    if (unit)
        dwarf_getfuncs(unit, name_if_holder, &search, 0);
    return search.name;
}

/* `unit` begins as NULL. */
static bool next_unit(const DebugInfo *info, Dwarf_CU **unit, Dwarf_Die *root)
{
    return info->dwarf && dwarf_get_units(info->dwarf, *unit, unit, NULL, NULL, root, NULL) == 0;
}

void unit_inline_namespaces(Arena *arena, Dwarf_Die *unit, Strings *names)
{
    SCRATCH(scratch);
    for (DieCursor cursor = die_cursor_at(&scratch, unit); die_cursor_next(&cursor);) {
        bool is_inline = cursor.tag == DW_TAG_namespace && dwarf_hasattr(&cursor.die, DW_AT_export_symbols);
        const char *name = is_inline ? dwarf_diename(&cursor.die) : NULL;
        if (name && !strings_contain(*names, name))
            PUSH(arena, *names, copy(arena, name));
    }
}

void debug_info_inline_namespaces(Arena *arena, const DebugInfo *info, Strings *names)
{
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL; next_unit(info, &unit, &root);)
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
    for (Dwarf_CU *unit = NULL; next_unit(info, &unit, &root);) {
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

DwarfKind debug_info_kind(const DebugInfo *info)
{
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
