/* The file into which dwz moves the debug information that several programs share. A program names it in
 * .gnu_debugaltlink, or, after `dwz -5`, in .debug_sup, which libdw does not read. */
#pragma once

#include <elfutils/libdw.h>

#include "base/text.h"

/* A zeroed Supplement means that the debug information needs none. */
typedef struct {
    const char *missing; /* its path, if it cannot be found or is of another build */
    bool is_of_dwarf_5;

    /* Private: */
    Elf *elf;
    Dwarf *dwarf;
} Supplement;

/* Finds the supplementary file that `dwarf` needs, and gives it to libdw. `path` is the file that holds `dwarf`. */
Supplement supplement_attach(Arena *arena, Dwarf *dwarf, const char *path);
void supplement_close(Supplement *supplement);
