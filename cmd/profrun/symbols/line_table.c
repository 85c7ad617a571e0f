#include "symbols/line_table.h"

#include <dwarf.h>

#include "base/files.h"
#include "base/table.h"
#include "symbols/debug_info.h"

#define NO_PROGRAM UINT64_MAX

typedef struct {
    CodeRange range;
    size_t offset; /* of its program */
} ListedSequence;

typedef struct {
    uint64_t offset; /* of its program */
    UnitLines *lines;
} KnownUnit;

typedef struct LineTable {
    Arena *arena;
    LineSections sections;
    CodeRange code;
    bool is_listed; /* addresses are looked up in `listed`, and not through libdw's units */
    VECTOR(ListedSequence) listed;
    Table units;
} LineTable;

static CodeRange range_of(LineRows sequence)
{
    return (CodeRange){AT(sequence, 0)->address, AT(sequence, sequence.count - 1)->address};
}

/* Fails on a program from before DWARF 5, since only .debug_info has the folder that its paths start from. */
static bool list_sequences(LineTable *table)
{
    SCRATCH(scratch);
    LineRows rows = {0};
    LineProgram program;
    for (uint64_t offset = 0; offset < table->sections.programs.size; offset = program.end) {
        if (!line_program_at(&table->sections, offset, &program) || program.version < 5)
            return false;
        while (line_program_next_sequence(&scratch, &program, &rows))
            if (is_live_code(table->code, range_of(rows)))
                PUSH(table->arena, table->listed, (ListedSequence){range_of(rows), offset});
    }
    SORT(table->listed, compare_numbered_ranges);
    return true;
}

static bool has_packed_lines(Elf *elf)
{
    GElf_Shdr header;
    return find_elf_section(elf, ".debug_line", &header) && (header.sh_flags & SHF_COMPRESSED);
}

/* libdw knows which unit holds an address, but first unpacks all the debug sections. It is several times quicker to
 * unpack only the line programs, and run them all. */
static LineTable *table_of(const Object *object)
{
    DebugInfo *info = object->debug_info;
    if (info->lines)
        return info->lines;
    LineTable *table = info->lines = NEW(&info->arena, LineTable, 1);
    *table = (LineTable){&info->arena, .code = elf_code_range(object->elf), .units = TABLE(uint64_t, KnownUnit)};
    Elf *elf = object->debug_elf ? object->debug_elf : object->elf;
    if (!info->was_opened && has_packed_lines(elf)) {
        table->sections = line_sections_of(elf);
        table->is_listed = list_sequences(table);
    }
    if (!table->is_listed)
        table->sections = line_sections_of(dwarf_getelf(object_debug_info(object)->dwarf));
    return table;
}

static void read_program(const LineTable *table, LineProgram *program, UnitLines *lines)
{
    SCRATCH(scratch);
    lines->files = line_program_files(table->arena, program, &lines->folder);
    lines->spellings = NEW(table->arena, Name, lines->files.count);
    for (LineRows rows = {0}; line_program_next_sequence(&scratch, program, &rows);) {
        if (!is_live_code(table->code, range_of(rows)))
            continue;
        LineRow *kept = memcpy(NEW(table->arena, LineRow, rows.count), rows.items, rows.count * sizeof *kept);
        PUSH(table->arena, lines->sequences, (LineSequence){range_of(rows), lines->sequences.count, kept, rows.count});
    }
    SORT(lines->sequences, compare_numbered_ranges);
}

static const UnitLines *lines_at_offset(LineTable *table, uint64_t offset, const char *folder)
{
    KnownUnit *known = table_put(table->arena, &table->units, &offset);
    if (!known->lines) {
        LineProgram program;
        known->lines = NEW(table->arena, UnitLines, 1);
        known->lines->folder = folder;
        if (line_program_at(&table->sections, offset, &program))
            read_program(table, &program, known->lines);
    }
    return known->lines;
}

const UnitLines *unit_lines(const Object *object, Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    Dwarf_Word offset;
    if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) != 0)
        offset = NO_PROGRAM;
    return lines_at_offset(table_of(object), offset, dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute)));
}

const LineRow *unit_lines_row_at(const UnitLines *lines, uint64_t address)
{
    const LineSequence *sequence = RANGE_AROUND(lines->sequences, address);
    size_t below = sequence ? count_up_to(sequence->rows, sequence->count, sizeof(LineRow), address) : 0;
    return below ? &sequence->rows[below - 1] : NULL;
}

/* Unlike path_join, it keeps every slash, as valgrind does. */
static const char *path_in(Arena *arena, const char *folder, const char *path)
{
    return *path == '/' || !folder || !*folder ? path : format(arena, "%s/%s", folder, path);
}

const char *unit_lines_path(Arena *arena, const UnitLines *lines, size_t file)
{
    const LineFile *listed = file < lines->files.count ? &lines->files.items[file] : NULL;
    if (!listed || !listed->name || !*listed->name)
        return NULL;
    return path_in(arena, listed->folder ? listed->folder : lines->folder, listed->name);
}

/* valgrind puts the unit's folder before every relative folder that the table lists. In DWARF 5 that folder is itself
 * on the list, which gives libc such paths as ./malloc/./malloc/malloc.c. */
static Name spell_file(const UnitLines *lines, size_t file)
{
    SCRATCH(arena);
    const char *path = unit_lines_path(&arena, lines, file);
    return intern(!path ? "???" : AT(lines->files, file)->folder ? path_in(&arena, lines->folder, path) : path);
}

static const UnitLines *lines_around(const Object *object, uint64_t address)
{
    LineTable *table = table_of(object);
    if (table->is_listed) {
        const ListedSequence *sequence = RANGE_AROUND(table->listed, address);
        return sequence ? lines_at_offset(table, sequence->offset, NULL) : NULL;
    }
    Dwarf_Die *unit = debug_info_unit(object_debug_info(object), address);
    return unit ? unit_lines(object, unit) : NULL;
}

SourcePosition object_position_at(const Object *object, uint64_t address)
{
    const UnitLines *lines = lines_around(object, address);
    const LineRow *row = lines ? unit_lines_row_at(lines, address) : NULL;
    if (!row || row->file >= lines->files.count)
        return (SourcePosition){intern("???"), 0};
    if (!lines->spellings[row->file])
        lines->spellings[row->file] = spell_file(lines, row->file);
    return (SourcePosition){lines->spellings[row->file], row->line};
}

void object_read_lines(const Object *object)
{
    lines_around(object, 0);
}

const char *unit_lines_full_path(Arena *arena, const UnitLines *lines, size_t file)
{
    const char *listed = unit_lines_path(arena, lines, file);
    return listed && lines->folder ? path_join(arena, lines->folder, listed) : listed;
}
