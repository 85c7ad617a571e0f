/* Decodes one unit's program in .debug_line, for DWARF 2 to 5.
 *
 * libdw cannot serve here. It unpacks every debug section before it reads any, and it sorts the rows of all sequences
 * together, so that those of a function that the linker dropped cut into live code. */
#pragma once

#include <gelf.h>

#include "base/text.h"
#include "symbols/byte_reader.h"

typedef struct {
    Elf *elf;
    Bytes programs, strings; /* .debug_line and .debug_line_str */
} LineSections;
LineSections line_sections_of(Elf *elf);

typedef struct {
    const LineSections *sections;
    unsigned version;
    uint64_t end; /* the offset of the next program */

    /* Private: */
    uint8_t offset_size, instruction_size, line_range, opcode_base;
    int8_t line_base;
    const unsigned char *operand_counts;
    ByteReader names, opcodes;
} LineProgram;

/* False if its header is damaged, or of an unknown version. */
bool line_program_at(const LineSections *sections, uint64_t offset, LineProgram *program);

typedef struct {
    const char *folder; /* NULL for the compiler's working folder, which DWARF 4 leaves out */
    const char *name;
} LineFile;
typedef VECTOR(LineFile) LineFiles;

/* The files, indexed by the numbers that rows use. DWARF 5 also gives the compiler's working folder, which is stored in
 * `*unit_folder` if that is NULL. */
LineFiles line_program_files(Arena *arena, const LineProgram *program, const char **unit_folder);

/* A row covers the code from its address up to that of the next row. */
typedef struct {
    uint64_t address;
    uint32_t file, line, column;
} LineRow;
typedef VECTOR(LineRow) LineRows;

/* Replaces `rows` with those of the next sequence, a contiguous range of code. The last row only marks its end. */
bool line_program_next_sequence(Arena *arena, LineProgram *program, LineRows *rows);
