/* An ELF file's debug information, through libdwfl, which also finds a separate debug file. Addresses are as linked.
 *
 * No debuginfod server must be asked, so main removes DEBUGINFOD_URLS from the environment. */
#pragma once

#include <elfutils/libdwfl.h>

#include "base/text.h"

/* The separate debug file that holds the symbols of a stripped file; or NULL. */
const char *find_symbol_file(Arena *arena, const char *path);

/* Each is independent of the others, so it may be used on a thread of its own. */
typedef struct {
    Dwfl *dwfl;
    Dwarf *dwarf; /* NULL if there is none */
} DebugInfo;

DebugInfo debug_info_open(const char *path);
void debug_info_close(DebugInfo *info);
/* The source file of the code at `address`, or "???". It is valid until `info` is closed. */
const char *debug_info_source(const DebugInfo *info, uint64_t address, int *line);

/* The compilation unit that holds the code at `address`; or NULL. */
Dwarf_Die *debug_info_unit(const DebugInfo *info, uint64_t address);
/* The name, without scopes, of the function that a unit describes there; or NULL. The unit may be NULL. */
const char *unit_function_at(Dwarf_Die *unit, uint64_t address);
/* Adds the names of C++'s inline namespaces. */
void debug_info_inline_namespaces(Arena *arena, const DebugInfo *info, Strings *names);
void unit_inline_namespaces(Arena *arena, Dwarf_Die *unit, Strings *names);
/* The options that shaped the code of any unit, sorted. gcc records them, and clang with -grecord-command-line. */
Strings debug_info_flags(Arena *arena, const DebugInfo *info);

/* The kinds that valgrind 3.19 misreads. */
typedef enum { DWARF_OTHER, DWARF_5_FROM_CLANG, DWARF_5_SPLIT } DwarfKind;
DwarfKind debug_info_kind(const DebugInfo *info);
