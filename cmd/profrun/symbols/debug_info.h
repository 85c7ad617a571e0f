/* An ELF file's debug information, through libdwfl, which also finds a separate debug file. Addresses are as linked.
 *
 * No debuginfod server must be asked, so main removes DEBUGINFOD_URLS from the environment. */
#pragma once

#include <elfutils/libdwfl.h>

#include "base/text.h"
#include "symbols/elf_file.h"
#include "symbols/supplement.h"

/* The separate debug file that holds the symbols of a stripped file; or NULL. */
const char *find_symbol_file(Arena *arena, const char *path);

typedef struct {
    CodeRange range;
    size_t number; /* of the unit, in the order of the file */
    Dwarf_Die root;
} UnitRange;
typedef VECTOR(UnitRange) UnitRanges;

/* A zeroed DebugInfo is empty, and may be closed. An open one has no descriptor that the measured program could
 * inherit. */
typedef struct DebugInfo {
    Arena arena;
    bool was_opened;
    Dwfl *dwfl;
    Dwarf *dwarf;   /* NULL if there is none */
    CodeRange code; /* a function that the linker dropped lies outside this */
    Supplement supplement;
    bool has_unit_ranges;
    UnitRanges unit_ranges;
    struct LineTable *lines; /* line_table.c keeps it here, in `arena` */
} DebugInfo;

void debug_info_open(DebugInfo *info, const char *path);
void debug_info_close(DebugInfo *info);

/* If the supplementary file is missing, a clause for a message that says so and what to do; otherwise NULL. */
const char *explain_missing_supplement(Arena *arena, const DebugInfo *info);

/* Iterates over the file's own units, and then those of its supplementary file. Start with `*unit` set to NULL. */
bool debug_info_next_unit(const DebugInfo *info, Dwarf_CU **unit, Dwarf_Die *root);
/* Adds the ranges of a DIE's code, without any that the linker dropped. */
void debug_info_live_ranges(Arena *arena, const DebugInfo *info, Dwarf_Die *die, CodeRanges *ranges);
/* The compilation unit that holds the code at `address`; or NULL. */
Dwarf_Die *debug_info_unit(DebugInfo *info, uint64_t address);
/* The name, without scopes, of the function that debug information places at `address`; or NULL. */
const char *debug_info_function_at(DebugInfo *info, uint64_t address);
/* Adds the names of C++'s inline namespaces. */
void debug_info_inline_namespaces(Arena *arena, const DebugInfo *info, Strings *names);
void unit_inline_namespaces(Arena *arena, Dwarf_Die *unit, Strings *names);
/* The compiler options that affect the generated code, from all units, sorted. gcc always records them, and clang does
 * with -grecord-command-line. */
Strings debug_info_flags(Arena *arena, const DebugInfo *info);

/* The kinds of DWARF that valgrind 3.19 misreads. */
typedef enum {
    DWARF_OTHER,
    DWARF_5_FROM_CLANG,
    DWARF_5_SPLIT,
    DWARF_5_SUPPLEMENTED,       /* from `dwz -5`; valgrind uses the first line table for every unit */
    DWARF_5_SUPPLEMENTED_SINGLE /* the same, but harmless, since there is only one line table */
} DwarfKind;
DwarfKind debug_info_kind(const DebugInfo *info);
