#include "symbols/pointed_to.h"

#include "symbols/code.h"

static void mark(PointedTo *pointed, Destination destination)
{
    if (destination.function)
        table_add(&pointed->branches->arena, &pointed->functions, &destination.function);
}

static void mark_address(PointedTo *pointed, const Object *object, uint64_t address)
{
    if (object_code(object, address, 1))
        mark(pointed, branches_called_at(pointed->branches, (Location){object, address}));
}

/* A program that is not position-independent has its addresses as constants. */
static void mark_operands(PointedTo *pointed, const Object *object, CodeRange range)
{
    GElf_Ehdr header;
    bool has_plain_addresses = gelf_getehdr(object->elf, &header) && header.e_type == ET_EXEC;
    for (CodeCursor cursor = code_cursor_at(object, range.start, range.end - range.start); code_cursor_next(&cursor);) {
        InstructionKind kind = cursor.instruction.kind;
        if (kind == INSTRUCTION_TAKES_ADDRESS || (kind == INSTRUCTION_HAS_CONSTANT && has_plain_addresses))
            mark_address(pointed, object, cursor.instruction.operand);
        else if (kind == INSTRUCTION_LOADS_POINTER)
            mark(pointed, branches_through_slot(pointed->branches, object, cursor.instruction.operand));
    }
}

static void mark_in_code(PointedTo *pointed, const Object *object)
{
    SCRATCH(arena);
    CodeRanges ranges = code_text_ranges(&arena, object);
    EACH (range, ranges) {
        mark_operands(pointed, object, *range);
        const RealFunction *function = branches_function_at(pointed->branches, (Location){object, range->start});
        bool is_start = function && function->address == range->start;
        TailCalls calls = is_start ? branches_tail_calls(pointed->branches, function) : (TailCalls){0};
        EACH (call, calls)
            mark(pointed, call->to);
    }
}

/* Data holds plain addresses if the program is not position-independent, or has a packed list of relocations. */
static void mark_in_data(PointedTo *pointed, const Object *object, const Elf_Data *data)
{
    uint64_t address;
    for (size_t at = 0; data && at + sizeof address <= data->d_size; at += sizeof address) {
        memcpy(&address, (const char *)data->d_buf + at, sizeof address);
        mark_address(pointed, object, address);
    }
}

static void mark_pointers(PointedTo *pointed, const Object *object)
{
    SCRATCH(arena);
    if (table_get(&pointed->objects, &object) || !object->processor)
        return;
    table_add(&pointed->branches->arena, &pointed->objects, &object);
    Destinations stored = branches_stored_pointers(&arena, pointed->branches, object);
    EACH (destination, stored)
        mark(pointed, *destination);
    mark_in_code(pointed, object);
    static const char *const names[] = {".data", ".data.rel.ro", ".rodata", ".init_array", ".fini_array"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        mark_in_data(pointed, object, object_section(object, names[i], NULL));
}

bool may_be_pointed_to(PointedTo *pointed, const RealFunction *function)
{
    if (!pointed->functions.row_size)
        pointed->functions = pointed->objects = TABLE(void *, void *);
    mark_pointers(pointed, function->object);
    /* The function's address may also have come from dlsym. */
    bool is_looked_up = false;
    const Object *object;
    for (size_t i = 0; (object = branches_nth_object(pointed->branches, i)); i++)
        if (!object_is_system(object) && !is_preloaded_by_tools(object->path)) {
            mark_pointers(pointed, object);
            is_looked_up |= strings_contain(object->imports, "dlsym");
        }
    return table_get(&pointed->functions, &function) ||
           (is_looked_up && function->symbol &&
            branches_of_import(pointed->branches, function->symbol).function == function);
}
