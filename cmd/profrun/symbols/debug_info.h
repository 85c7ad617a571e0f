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
