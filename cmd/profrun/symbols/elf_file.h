/* An ELF file's sections, through libelf. */
#pragma once

#include <gelf.h>

#include "symbols/byte_reader.h"
#include "symbols/code_range.h"

/* NULL if it is no ELF file. It keeps no descriptor open. */
Elf *open_elf(const char *path);
bool is_elf_file(const char *path);

/* NULL if there is none, or it takes no room in the file. */
Elf_Scn *find_elf_section(Elf *elf, const char *name, GElf_Shdr *header);
/* Empty if there is none, or it cannot be unpacked. */
Bytes unpacked_section(Elf *elf, const char *name);

/* From the first section of code to the last. */
CodeRange elf_code_range(Elf *elf);
