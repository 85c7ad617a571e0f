#include "symbols/pointed_to.h"

static void mark(PointedTo *pointed, Destination destination)
{
    if (destination.function)
        table_add(&pointed->branches->arena, &pointed->functions, &destination.function);
}

static void mark_in_code(PointedTo *pointed, const Object *object, const GElf_Shdr *section, const unsigned char *code)
{
    const Processor *processor = object->processor;
    for (uint64_t i = 0; i < section->sh_size; i++) {
        unsigned char spare[MAX_BRANCH_LENGTH];
        const unsigned char *bytes = code_padded(code, section->sh_size, i, spare);
        uint64_t address = section->sh_addr + i, taken = processor->referenced_address(bytes, address),
                 slot = processor->loaded_address(bytes, address);
        if (taken)
            mark(pointed, branches_called_at(pointed->branches, (Location){object, taken}));
        if (slot)
            mark(pointed, branches_through_slot(pointed->branches, object, slot));
    }
    FunctionIndex functions = branches_functions(pointed->branches, object);
    EACH (function, functions) {
        bool is_own = !function->hot_half && function->address - section->sh_addr < section->sh_size;
        TailCalls calls = is_own ? branches_tail_calls(pointed->branches, function) : (TailCalls){0};
        EACH (call, calls)
            mark(pointed, call->to);
    }
}

/* A program that is not position-independent has its addresses in plain, and so has a packed list of relocations. */
static void mark_plain_addresses(PointedTo *pointed, const Object *object, const Elf_Data *data, bool is_code)
{
    GElf_Ehdr header;
    if (is_code && !(gelf_getehdr(object->elf, &header) && header.e_type == ET_EXEC))
        return;
    size_t size = is_code ? sizeof(uint32_t) : sizeof(uint64_t);
    for (size_t at = 0; at + size <= data->d_size; at += is_code ? 1 : size) {
        uint64_t address = 0;
        memcpy(&address, (const char *)data->d_buf + at, size);
        if (object_code(object, address, 1))
            mark(pointed, branches_called_at(pointed->branches, (Location){object, address}));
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
    static const char *const names[] = {".text", ".data", ".data.rel.ro", ".rodata", ".init_array", ".fini_array"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        GElf_Shdr header;
        const Elf_Data *data = elf_getdata(find_elf_section(object->elf, names[i], &header), NULL);
        bool is_code = i == 0;
        if (data && is_code && data->d_size == header.sh_size)
            mark_in_code(pointed, object, &header, data->d_buf);
        if (data)
            mark_plain_addresses(pointed, object, data, is_code);
    }
}

bool may_be_pointed_to(PointedTo *pointed, const RealFunction *function)
{
    if (!pointed->functions.row_size)
        pointed->functions = pointed->objects = TABLE(void *, void *);
    mark_pointers(pointed, function->object);
    /* Its address may have come from dlsym. */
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
