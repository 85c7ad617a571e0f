#include "symbols/line_program.h"

#include <dwarf.h>

#include "symbols/elf_file.h"

enum { LAST_OPCODE = 255, MD5_SIZE = 16 };

LineSections line_sections_of(Elf *elf)
{
    return (LineSections){elf, unpacked_section(elf, ".debug_line"), unpacked_section(elf, ".debug_line_str")};
}

bool line_program_at(const LineSections *sections, uint64_t offset, LineProgram *program)
{
    ByteReader section = bytes_from(sections->programs, offset);
    uint64_t length = bytes_number(&section, 4);
    *program = (LineProgram){.sections = sections, .offset_size = length == DWARF3_LENGTH_64_BIT ? 8 : 4};
    ByteReader body = bytes_take(&section, program->offset_size == 8 ? bytes_number(&section, 8) : length);
    program->version = (unsigned)bytes_number(&body, 2);
    if (program->version < 2 || program->version > 5)
        return false;
    bytes_take(&body, program->version >= 5 ? 2 : 0); /* the sizes of an address and of a segment */
    ByteReader header = bytes_take(&body, bytes_number(&body, program->offset_size));
    program->instruction_size = (uint8_t)bytes_number(&header, 1);
    bytes_take(&header, program->version >= 4 ? 2 : 1); /* operations per instruction, and default_is_stmt */
    program->line_base = (int8_t)bytes_number(&header, 1);
    program->line_range = (uint8_t)bytes_number(&header, 1);
    program->opcode_base = (uint8_t)bytes_number(&header, 1);
    program->operand_counts = bytes_take(&header, (uint64_t)program->opcode_base - 1).next;
    program->names = header;
    program->opcodes = body;
    program->end = (uint64_t)(section.next - sections->programs.start);
    return !header.has_failed && program->line_range != 0;
}

static const char *string_in(Bytes section, uint64_t offset)
{
    ByteReader reader = bytes_from(section, offset);
    return bytes_string(&reader);
}

typedef struct {
    const char *text;
    uint64_t number;
} Field;

static Field read_field(const LineProgram *program, ByteReader *names, uint64_t form)
{
    Field field = {.text = ""};
    switch (form) {
    case DW_FORM_string:
        field.text = bytes_string(names);
        break;
    case DW_FORM_line_strp:
        field.text = string_in(program->sections->strings, bytes_number(names, program->offset_size));
        break;
    case DW_FORM_strp:
        field.text = string_in(unpacked_section(program->sections->elf, ".debug_str"),
                               bytes_number(names, program->offset_size));
        break;
    case DW_FORM_udata:
        field.number = bytes_uleb128(names);
        break;
    case DW_FORM_data1:
    case DW_FORM_data2:
        field.number = bytes_number(names, form == DW_FORM_data1 ? 1 : 2);
        break;
    case DW_FORM_data4:
    case DW_FORM_data8:
        field.number = bytes_number(names, form == DW_FORM_data4 ? 4 : 8);
        break;
    case DW_FORM_data16:
    case DW_FORM_block:
        bytes_take(names, form == DW_FORM_data16 ? MD5_SIZE : bytes_uleb128(names));
        break;
    default:
        bytes_fail(names);
    }
    return field;
}

static const char *folder_numbered(LineFiles folders, uint64_t number)
{
    return number < folders.count ? folders.items[number].name : NULL;
}

/* DWARF 5 lists folders and files in the same way: the fields that each has, and then their values. */
static LineFiles read_described_list(Arena *arena, const LineProgram *program, ByteReader *names, LineFiles folders)
{
    LineFiles list = {0};
    uint64_t field_count = bytes_number(names, 1);
    const ByteReader description = *names;
    for (uint64_t i = 0; i < 2 * field_count; i++)
        bytes_uleb128(names);
    for (uint64_t left = bytes_uleb128(names); left && field_count && !names->has_failed; left--) {
        LineFile file = {folder_numbered(folders, 0), ""};
        ByteReader fields = description;
        for (uint64_t i = 0; i < field_count; i++) {
            uint64_t content = bytes_uleb128(&fields);
            Field field = read_field(program, names, bytes_uleb128(&fields));
            if (content == DW_LNCT_path)
                file.name = field.text;
            else if (content == DW_LNCT_directory_index)
                file.folder = folder_numbered(folders, field.number);
        }
        PUSH(arena, list, file);
    }
    return list;
}

/* Before DWARF 5, each list is numbered from 1, and ends with an empty name. */
static LineFiles read_plain_list(Arena *arena, ByteReader *names, LineFiles folders)
{
    LineFiles list = {0};
    PUSH(arena, list, (LineFile){0});
    for (const char *name; *(name = bytes_string(names));) {
        LineFile file = {.name = name};
        if (folders.count) {
            file.folder = folder_numbered(folders, bytes_uleb128(names));
            bytes_uleb128(names); /* its time */
            bytes_uleb128(names); /* its size */
        }
        PUSH(arena, list, file);
    }
    return list;
}

LineFiles line_program_files(Arena *arena, const LineProgram *program, const char **unit_folder)
{
    SCRATCH(scratch);
    ByteReader names = program->names;
    if (program->version < 5)
        return read_plain_list(arena, &names, read_plain_list(&scratch, &names, (LineFiles){0}));
    LineFiles folders = read_described_list(&scratch, program, &names, (LineFiles){0});
    if (!*unit_folder)
        *unit_folder = folder_numbered(folders, 0);
    return read_described_list(arena, program, &names, folders);
}

typedef enum { STEP_CHANGES_STATE, STEP_ADDS_ROW, STEP_ENDS_SEQUENCE } Step;

static Step run_extended_opcode(ByteReader *opcodes, LineRow *state)
{
    ByteReader operation = bytes_take(opcodes, bytes_uleb128(opcodes));
    uint64_t opcode = bytes_number(&operation, 1);
    if (opcode == DW_LNE_set_address)
        state->address = bytes_number(&operation, (size_t)(operation.end - operation.next));
    return opcode == DW_LNE_end_sequence ? STEP_ENDS_SEQUENCE : STEP_CHANGES_STATE;
}

static uint64_t advance_of(const LineProgram *program, unsigned special_opcode)
{
    return (uint64_t)((special_opcode - program->opcode_base) / program->line_range) * program->instruction_size;
}

static Step run_opcode(const LineProgram *program, ByteReader *opcodes, LineRow *state)
{
    unsigned opcode = *opcodes->next++;
    if (opcode >= program->opcode_base) {
        state->address += advance_of(program, opcode);
        state->line += (uint32_t)program->line_base + (opcode - program->opcode_base) % program->line_range;
        return STEP_ADDS_ROW;
    }
    switch (opcode) {
    case 0:
        return run_extended_opcode(opcodes, state);
    case DW_LNS_copy:
        return STEP_ADDS_ROW;
    case DW_LNS_advance_pc:
        state->address += bytes_uleb128(opcodes) * program->instruction_size;
        break;
    case DW_LNS_const_add_pc:
        state->address += advance_of(program, LAST_OPCODE);
        break;
    case DW_LNS_fixed_advance_pc:
        state->address += bytes_number(opcodes, 2);
        break;
    case DW_LNS_advance_line:
        state->line += (uint32_t)bytes_leb128(opcodes, true);
        break;
    case DW_LNS_set_file:
        state->file = (uint32_t)bytes_uleb128(opcodes);
        break;
    case DW_LNS_set_column:
        state->column = (uint32_t)bytes_uleb128(opcodes);
        break;
    default:
        for (unsigned i = 0; i < program->operand_counts[opcode - 1]; i++)
            bytes_uleb128(opcodes);
    }
    return STEP_CHANGES_STATE;
}

bool line_program_next_sequence(Arena *arena, LineProgram *program, LineRows *rows)
{
    LineRow state = {.file = 1, .line = 1};
    Step step = STEP_CHANGES_STATE;
    rows->count = 0;
    while (step != STEP_ENDS_SEQUENCE && bytes_remain(&program->opcodes)) {
        step = run_opcode(program, &program->opcodes, &state);
        if (step == STEP_CHANGES_STATE)
            continue;
        /* Of several rows at one address, only the last has any code. */
        if (rows->count && rows->items[rows->count - 1].address == state.address)
            rows->count--;
        PUSH(arena, *rows, state);
    }
    return step == STEP_ENDS_SEQUENCE;
}
