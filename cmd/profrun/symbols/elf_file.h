/* An ELF file's sections, through libelf. */
#pragma once

#include <gelf.h>

#include "symbols/byte_reader.h"
#include "symbols/code_range.h"

/* NULL if the path is not an ELF file. No descriptor stays open. */
Elf *open_elf(const char *path);
bool is_elf_file(const char *path);

/* NULL if there is no such section, or if it has no contents in the file. */
Elf_Scn *find_elf_section(Elf *elf, const char *name, GElf_Shdr *header);
/* The section's contents, decompressed. Empty if there is no such section, or it cannot be decompressed. */
Bytes unpacked_section(Elf *elf, const char *name);

/* From the first section of code to the last. */
CodeRange elf_code_range(Elf *elf);
