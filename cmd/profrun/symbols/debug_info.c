#include "symbols/debug_info.h"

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

/* Unit by unit: dwfl_module_getsrc needs a table of address ranges, which clang does not write. */
const char *debug_info_source(const DebugInfo *info, uint64_t address, int *line)
{
    *line = 0;
    Dwfl_Module *module = info->dwarf ? dwfl_addrmodule(info->dwfl, address) : NULL;
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL; module && (unit = dwfl_module_nextcu(module, unit, &bias));) {
        Dwarf_Line *found = dwarf_haspc(unit, address - bias) > 0 ? dwarf_getsrc_die(unit, address - bias) : NULL;
        const char *file = found ? dwarf_linesrc(found, NULL, NULL) : NULL;
        if (file && dwarf_lineno(found, line) == 0)
            return file;
    }
    return "???";
}
