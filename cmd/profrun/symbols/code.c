#include "symbols/code.h"

#include "base/table.h"
#include "symbols/relocations.h"

const unsigned char *code_padded(const unsigned char *code, uint64_t size, uint64_t offset,
                                 unsigned char spare[MAX_BRANCH_LENGTH])
{
    if (size - offset >= MAX_BRANCH_LENGTH)
        return code + offset;
    return memcpy(memset(spare, 0, MAX_BRANCH_LENGTH), code + offset, size - offset);
}

static uint64_t target_at(const Object *object, uint64_t address, bool *through_pointer)
{
    const unsigned char *code = object_code(object, address, MAX_BRANCH_LENGTH);
    return code ? object->processor->branch_target(code, address, through_pointer) : 0;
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
    for (uint64_t at = address; at < address + size; at++) {
        bool through_pointer = false;
        uint64_t target = target_at(object, at, &through_pointer);
        if (target && !through_pointer)
            target = target_at(object, target, &through_pointer);
        if (target && through_pointer && table_get(&slots, &target))
            return true;
    }
    return false;
}

typedef struct {
    uint64_t slot, target;
} Pointer;

Branches code_branches_to(Arena *arena, const Object *object, uint64_t address, uint64_t size, CodeAddresses targets)
{
    SCRATCH(scratch);
    Branches branches = {0};
    const unsigned char *code = object->processor ? object_code(object, address, size) : NULL;
    Table direct = TABLE(uint64_t, Pointer), indirect = TABLE(uint64_t, Pointer);
    EACH (target, targets)
        ((Pointer *)table_put(&scratch, &direct, target))->target = *target;
    Relocations relocations = code && targets.count ? read_relocations(&scratch, object) : (Relocations){0};
    EACH (relocation, relocations)
        if (table_get(&direct, &relocation->target))
            ((Pointer *)table_put(&scratch, &indirect, &relocation->slot))->target = relocation->target;
    for (uint64_t i = 0; code && targets.count && i < size; i++) {
        unsigned char spare[MAX_BRANCH_LENGTH];
        const unsigned char *bytes = code_padded(code, size, i, spare);
        bool through_pointer;
        uint64_t target = object->processor->branch_target(bytes, address + i, &through_pointer);
        const Pointer *known = target ? table_get(through_pointer ? &indirect : &direct, &target) : NULL;
        if (known)
            PUSH(arena, branches, (Branch){address + i, known->target});
    }
    return branches;
}

/* Whether some bytes of the function pass the test. */
static bool has_instruction(const Object *object, const Symbol *function, uint64_t *offset,
                            bool (*is_wanted)(const unsigned char *bytes, uint64_t offset))
{
    const unsigned char *code = object_code(object, function->address, function->size);
    for (; code && *offset < function->size; ++*offset) {
        unsigned char bytes[MAX_BRANCH_LENGTH] = {0};
        if (is_wanted(memcpy(bytes, code + *offset, MIN(sizeof bytes, function->size - *offset)), *offset))
            return true;
    }
    return false;
}

bool code_loops_to_entry(const Object *object, const Symbol *function)
{
    const Processor *processor = object->processor;
    return processor && has_instruction(object, function, &(uint64_t){0}, processor->jumps_to_entry) &&
           !has_instruction(object, function, &(uint64_t){0}, processor->calls_entry);
}

CodeAddresses code_repeated_instructions(Arena *arena, const Object *object, const Symbol *function)
{
    CodeAddresses found = {0};
    for (uint64_t offset = 0;
         object->processor && has_instruction(object, function, &offset, object->processor->is_repeated); offset++)
        PUSH(arena, found, function->address + offset);
    return found;
}

CodeAddresses code_run_by_loader(Arena *arena, const Object *object)
{
    static const char *const lists[] = {".init_array", ".fini_array"};
    SCRATCH(scratch);
    CodeAddresses found = {0};
    Relocations relocations = object->processor ? read_relocations(&scratch, object) : (Relocations){0};
    for (size_t i = 0; object->processor && i < COUNT_OF(lists); i++) {
        uint64_t start, address;
        const Elf_Data *list = object_section(object, lists[i], &start);
        /* A linker puts each address in the list, in its relocation, or in both. */
        for (size_t at = 0; list && at + sizeof address <= list->d_size; at += sizeof address)
            PUSH(arena, found, *(uint64_t *)memcpy(&address, (const char *)list->d_buf + at, sizeof address));
        EACH (relocation, relocations)
            if (list && relocation->slot - start < list->d_size)
                PUSH(arena, found, relocation->target);
    }
    EACH (relocation, relocations)
        if (relocation->is_resolver)
            PUSH(arena, found, relocation->target);
    EACH (symbol, object->functions)
        if (symbol->is_ifunc)
            PUSH(arena, found, symbol->address);
    return found;
}
