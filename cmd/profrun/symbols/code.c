#include "symbols/code.h"

#include "base/table.h"
#include "symbols/function_index.h"
#include "symbols/relocations.h"

CodeCursor code_cursor_at(const Object *object, uint64_t address, uint64_t size)
{
    const unsigned char *code = object->processor ? object_code(object, address, size) : NULL;
    return (CodeCursor){.processor = object->processor, .next = code, .address = address, .left = code ? size : 0};
}

bool code_cursor_next(CodeCursor *cursor)
{
    while (cursor->left) {
        cursor->instruction = cursor->processor->decode(cursor->next, cursor->left, cursor->address);
        size_t length = MAX(cursor->instruction.length, 1);
        cursor->next += length;
        cursor->address += length;
        cursor->left -= length;
        if (cursor->instruction.length)
            return true;
    }
    return false;
}

/* The segment may end less than MAX_INSTRUCTION_LENGTH bytes after `address`, so shorter sizes are tried too. */
static Instruction decode_at(const Object *object, uint64_t address)
{
    for (size_t size = MAX_INSTRUCTION_LENGTH; object->processor && size; size--) {
        const unsigned char *code = object_code(object, address, size);
        if (code)
            return object->processor->decode(code, size, address);
    }
    return (Instruction){.address = address};
}

Instruction code_instruction_at(const Object *object, uint64_t address)
{
    Instruction first = decode_at(object, address);
    return first.kind == INSTRUCTION_LANDING_PAD ? decode_at(object, address + first.length) : first;
}

CodeRanges code_text_ranges(Arena *arena, const Object *object)
{
    SCRATCH(scratch);
    CodeRanges ranges = {0};
    uint64_t start;
    const Elf_Data *text = object_section(object, ".text", &start);
    if (!text)
        return ranges;
    uint64_t end = start + text->d_size;
    FunctionIndex functions = function_index_of(&scratch, object);
    EACH (function, functions)
        if (function->address > start && function->address < end) {
            PUSH(arena, ranges, (CodeRange){start, function->address});
            start = function->address;
        }
    PUSH(arena, ranges, (CodeRange){start, end});
    return ranges;
}

uint64_t code_stub_slot(const Object *object, uint64_t address)
{
    Instruction first = code_instruction_at(object, address);
    return first.kind == INSTRUCTION_JUMP && first.through_pointer ? first.operand : 0;
}

/* Whether the instruction is a call or a jump whose operand gives its target, or the address of a pointer to it. */
static bool is_known_branch(const Instruction *instruction)
{
    return (instruction->kind == INSTRUCTION_CALL || instruction->kind == INSTRUCTION_JUMP) && instruction->operand;
}

bool code_calls_import(const Object *object, uint64_t address, uint64_t size, const char *import)
{
    if (!object->processor || size == 0)
        return true;
    SCRATCH(arena);
    Table slots = TABLE(uint64_t, uint64_t);
    Relocations relocations = read_relocations(&arena, object);
    EACH (relocation, relocations)
        if (relocation->symbol && equal(relocation->symbol, import))
            table_add(&arena, &slots, &relocation->slot);
    for (CodeCursor cursor = code_cursor_at(object, address, size); code_cursor_next(&cursor);) {
        const Instruction *branch = &cursor.instruction;
        if (!is_known_branch(branch))
            continue;
        uint64_t slot = branch->through_pointer ? branch->operand : code_stub_slot(object, branch->operand);
        if (slot && table_get(&slots, &slot))
            return true;
    }
    return false;
}

typedef struct {
    uint64_t slot, target;
} Pointer;

Branches code_branches_to(Arena *arena, const Object *object, CodeRanges ranges, CodeAddresses targets)
{
    SCRATCH(scratch);
    Branches branches = {0};
    if (!object->processor || targets.count == 0)
        return branches;
    Table direct = TABLE(uint64_t, Pointer), indirect = TABLE(uint64_t, Pointer);
    EACH (target, targets)
        ((Pointer *)table_put(&scratch, &direct, target))->target = *target;
    Relocations relocations = read_relocations(&scratch, object);
    EACH (relocation, relocations)
        if (table_get(&direct, &relocation->target))
            ((Pointer *)table_put(&scratch, &indirect, &relocation->slot))->target = relocation->target;
    EACH (range, ranges)
        for (CodeCursor cursor = code_cursor_at(object, range->start, range->end - range->start);
             code_cursor_next(&cursor);) {
            const Instruction *branch = &cursor.instruction;
            const Pointer *known = is_known_branch(branch)
                                       ? table_get(branch->through_pointer ? &indirect : &direct, &branch->operand)
                                       : NULL;
            if (known)
                PUSH(arena, branches, (Branch){branch->address, known->target});
        }
    return branches;
}

bool code_loops_to_entry(const Object *object, const Symbol *function)
{
    bool loops = false;
    for (CodeCursor cursor = code_cursor_at(object, function->address, function->size); code_cursor_next(&cursor);) {
        const Instruction *branch = &cursor.instruction;
        if (!is_known_branch(branch) || branch->operand != function->address)
            continue;
        if (branch->kind == INSTRUCTION_CALL)
            return false;
        loops = true;
    }
    return loops;
}

CodeAddresses code_repeated_instructions(Arena *arena, const Object *object, const Symbol *function)
{
    CodeAddresses found = {0};
    for (CodeCursor cursor = code_cursor_at(object, function->address, function->size); code_cursor_next(&cursor);)
        if (cursor.instruction.kind == INSTRUCTION_REPEATS)
            PUSH(arena, found, cursor.instruction.address);
    return found;
}

CodeAddresses code_run_by_loader(Arena *arena, const Object *object)
{
    static const char *const lists[] = {".init_array", ".fini_array"}, *const functions[] = {".init", ".fini"};
    SCRATCH(scratch);
    CodeAddresses found = {0};
    bool has_64_bits = gelf_getclass(object->elf) == ELFCLASS64;
    Relocations relocations = read_relocations(&scratch, object);
    for (size_t i = 0; has_64_bits && i < COUNT_OF(lists); i++) {
        uint64_t start, address;
        const Elf_Data *list = object_section(object, lists[i], &start);
        /* A linker puts each address in the list, in its relocation, or in both. */
        for (size_t at = 0; list && at + sizeof address <= list->d_size; at += sizeof address)
            PUSH(arena, found, *(uint64_t *)memcpy(&address, (const char *)list->d_buf + at, sizeof address));
        EACH (relocation, relocations)
            if (list && relocation->slot - start < list->d_size)
                PUSH(arena, found, relocation->target);
    }
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        uint64_t start;
        if (object_section(object, functions[i], &start))
            PUSH(arena, found, start);
    }
    EACH (relocation, relocations)
        if (relocation->is_resolver)
            PUSH(arena, found, relocation->target);
    EACH (symbol, object->functions)
        if (symbol->is_ifunc)
            PUSH(arena, found, symbol->address);
    return found;
}
