#include "symbols/branches.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "base/intern.h"
#include "symbols/relocations.h"

enum { HIDDEN_VERSION = 0x8000 };

typedef struct {
    Name name;
    uint64_t address; /* 0 for an IFUNC */
} Export;

/* Each part is read when it is first needed. */
struct ObjectBranches {
    const Object *object;
    FunctionIndex functions;
    Relocations relocations;
    Table slots, exports; /* the first has only pointers that the program cannot change */
    Dwarf_CFI *unwinding;
    bool has_pointers_marked;
};

typedef struct {
    const RealFunction *function;
    TailCalls tail_calls;
    bool is_scanned, is_pointed_to;
} KnownFunction;

static const Destination by_pointer = {.is_pointer = true};

static ObjectBranches *branches_of(BranchFinder *finder, const Object *object)
{
    EACH (known, finder->objects)
        if ((*known)->object == object)
            return *known;
    ObjectBranches *added = NEW(&finder->arena, ObjectBranches, 1);
    added->object = object;
    PUSH(&finder->arena, finder->objects, added);
    return added;
}

void branches_add_object(BranchFinder *finder, const Object *object)
{
    branches_of(finder, object);
}

void branches_close(BranchFinder *finder)
{
    EACH (known, finder->objects)
        dwarf_cfi_end((*known)->unwinding);
    arena_release(&finder->arena);
}

static KnownFunction *known_function(BranchFinder *finder, const RealFunction *function)
{
    if (!finder->functions.row_size)
        finder->functions = TABLE(void *, KnownFunction);
    return table_put(&finder->arena, &finder->functions, &function);
}

static FunctionIndex functions_of(BranchFinder *finder, const Object *object)
{
    ObjectBranches *known = branches_of(finder, object);
    if (!known->functions.items)
        known->functions = function_index_of(&finder->arena, object);
    return known->functions;
}

const RealFunction *branches_function_at(BranchFinder *finder, Location location)
{
    return function_index_find(functions_of(finder, location.object), location.address);
}

static void read_exports(Arena *arena, ObjectBranches *known)
{
    Elf *elf = known->object->elf;
    GElf_Shdr header, ignored;
    GElf_Sym symbol;
    Elf_Data *versions = elf_getdata(find_elf_section(elf, ".gnu.version", &ignored), NULL),
             *symbols = elf_getdata(find_elf_section(elf, ".dynsym", &header), NULL);
    known->exports = TABLE(Name, Export);
    for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++) {
        GElf_Versym version = 0;
        const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
        gelf_getversym(versions, i, &version);
        if (name && symbol.st_shndx != SHN_UNDEF && !(version & HIDDEN_VERSION))
            ((Export *)table_put(arena, &known->exports, &(Name){intern(name)}))->address =
                GELF_ST_TYPE(symbol.st_info) == STT_FUNC ? symbol.st_value : 0;
    }
}

/* The system's IFUNCs, such as memcpy, call nothing further. */
static Destination find_import(BranchFinder *finder, const char *import)
{
    Name name = intern(import);
    for (size_t i = 0; i < finder->objects.count; i++) {
        ObjectBranches *known = finder->objects.items[i];
        if (!known->exports.row_size)
            read_exports(&finder->arena, known);
        const Export *export = table_get(&known->exports, &name);
        if (export)
            return (Destination){
                export->address ? branches_function_at(finder, (Location){known->object, export->address}) : NULL, name,
                !export->address && !object_is_system(known->object)};
    }
    return (Destination){.import = name};
}

static bool is_in_section(const Object *object, const char *name, uint64_t address)
{
    GElf_Shdr header;
    return find_elf_section(object->elf, name, &header) && address - header.sh_addr < header.sh_size;
}

static ObjectBranches *with_relocations(BranchFinder *finder, const Object *object)
{
    ObjectBranches *known = branches_of(finder, object);
    if (known->slots.row_size)
        return known;
    GElf_Shdr tables[2] = {{0}, {0}};
    if (!find_elf_section(object->elf, ".got", &tables[0]))
        tables[0].sh_size = 0;
    if (!find_elf_section(object->elf, ".got.plt", &tables[1]))
        tables[1].sh_size = 0;
    known->relocations = read_relocations(&finder->arena, object);
    known->slots = TABLE(uint64_t, Relocation);
    EACH (relocation, known->relocations)
        for (size_t i = 0; i < COUNT_OF(tables); i++)
            if (relocation->slot - tables[i].sh_addr < tables[i].sh_size)
                *(Relocation *)table_put(&finder->arena, &known->slots, &relocation->slot) = *relocation;
    return known;
}

static const RealFunction *function_beginning_at(BranchFinder *finder, Location location)
{
    const RealFunction *function = branches_function_at(finder, location);
    return function && function->address == location.address ? function : NULL;
}

static Destination relocated(BranchFinder *finder, const Object *object, const Relocation *relocation)
{
    if (relocation->is_resolver)
        return object_is_system(object) ? (Destination){.import = "an IFUNC"} : by_pointer;
    if (!relocation->target && relocation->symbol)
        return find_import(finder, relocation->symbol);
    return (Destination){function_beginning_at(finder, (Location){object, relocation->target}), relocation->symbol,
                         false};
}

static Destination through_slot(BranchFinder *finder, const Object *object, uint64_t slot)
{
    const Relocation *relocation = table_get(&with_relocations(finder, object)->slots, &slot);
    return relocation ? relocated(finder, object, relocation) : by_pointer;
}

Destination branches_called_at(BranchFinder *finder, Location target)
{
    const Object *object = target.object;
    const RealFunction *function = function_beginning_at(finder, target);
    const unsigned char *code = object->processor ? object_code(object, target.address, MAX_BRANCH_LENGTH) : NULL;
    bool through_pointer = false;
    uint64_t slot = code ? object->processor->branch_target(code, target.address, &through_pointer) : 0;
    if (through_pointer && !(function && function->symbol) && !is_in_section(object, ".text", target.address))
        return through_slot(finder, object, slot);
    return (Destination){.function = function};
}

static Destination destination_of(BranchFinder *finder, Location target, bool through_pointer)
{
    if (!target.address || target.address == ANY_ADDRESS)
        return by_pointer;
    return through_pointer ? through_slot(finder, target.object, target.address) : branches_called_at(finder, target);
}

static bool is_known(Destination destination)
{
    return destination.function || destination.import || destination.is_pointer;
}

Destination branches_called_before(BranchFinder *finder, Location return_address)
{
    const Object *object = return_address.object;
    unsigned char bytes[MAX_CALL_LENGTH + MAX_BRANCH_LENGTH] = {0};
    const unsigned char *code =
        object->processor ? object_code(object, return_address.address - MAX_CALL_LENGTH, MAX_CALL_LENGTH) : NULL;
    size_t length = code ? object->processor->call_length(memcpy(bytes, code, MAX_CALL_LENGTH)) : 0;
    bool through_pointer = false;
    uint64_t target = length ? object->processor->branch_target(bytes + MAX_CALL_LENGTH - length,
                                                                return_address.address - length, &through_pointer)
                             : 0;
    Destination destination = destination_of(finder, (Location){object, target}, through_pointer);
    return is_known(destination) ? destination : by_pointer;
}

Destination branches_jumped_to(BranchFinder *finder, Location jump)
{
    const unsigned char *code =
        jump.object->processor ? object_code(jump.object, jump.address, MAX_BRANCH_LENGTH) : NULL;
    bool through_pointer = false;
    uint64_t target = code ? jump.object->processor->jump_target(code, jump.address, &through_pointer) : 0;
    return destination_of(finder, (Location){jump.object, target}, through_pointer);
}

/* Whether only the return address is on the stack. True where there is no table to say. */
static bool has_no_frame_at(ObjectBranches *known, uint64_t address)
{
    Dwarf_Frame *frame = NULL;
    Dwarf_Op *operations;
    size_t count;
    if (!known->unwinding)
        known->unwinding = dwarf_getcfi_elf(known->object->elf);
    if (!known->unwinding || dwarf_cfi_addrframe(known->unwinding, address, &frame) != 0)
        return true;
    bool is_bare = dwarf_frame_cfa(frame, &operations, &count) == 0 && count == 1 && operations->atom == DW_OP_bregx &&
                   operations->number == known->object->processor->dwarf_sp_register &&
                   operations->number2 == sizeof(uint64_t);
    free(frame);
    return is_bare;
}

/* The bytes at an offset into some code, with zeros after its end. */
static const unsigned char *padded(const unsigned char *code, uint64_t size, uint64_t offset,
                                   unsigned char spare[MAX_BRANCH_LENGTH])
{
    if (size - offset >= MAX_BRANCH_LENGTH)
        return code + offset;
    return memcpy(memset(spare, 0, MAX_BRANCH_LENGTH), code + offset, size - offset);
}

static void scan_half(BranchFinder *finder, const RealFunction *function, const RealFunction *half, TailCalls *found)
{
    const Object *object = function->object;
    const unsigned char *code = object->processor ? object_code(object, half->address, half->size) : NULL;
    for (uint64_t i = 0; code && i < half->size; i++) {
        unsigned char spare[MAX_BRANCH_LENGTH];
        bool through_pointer;
        uint64_t address = half->address + i,
                 target = object->processor->jump_target(padded(code, half->size, i, spare), address, &through_pointer);
        if (!target || target - half->address < half->size)
            continue;
        Destination to = destination_of(finder, (Location){object, target}, through_pointer);
        if (is_known(to) && to.function != function && has_no_frame_at(branches_of(finder, object), address))
            PUSH(&finder->arena, *found, (TailCall){{object, address}, to});
    }
}

TailCalls branches_tail_calls(BranchFinder *finder, const RealFunction *function)
{
    KnownFunction *known = known_function(finder, function);
    if (!known->is_scanned) {
        scan_half(finder, function, function, &known->tail_calls);
        if (function->cold_half)
            scan_half(finder, function, function->cold_half, &known->tail_calls);
        known->is_scanned = true;
    }
    return known->tail_calls;
}

static void mark(BranchFinder *finder, Destination destination)
{
    if (destination.function)
        known_function(finder, destination.function)->is_pointed_to = true;
}

static void mark_in_code(BranchFinder *finder, const Object *object, const GElf_Shdr *section,
                         const unsigned char *code)
{
    const Processor *processor = object->processor;
    for (uint64_t i = 0; i < section->sh_size; i++) {
        unsigned char spare[MAX_BRANCH_LENGTH];
        const unsigned char *bytes = padded(code, section->sh_size, i, spare);
        uint64_t address = section->sh_addr + i, taken = processor->referenced_address(bytes, address),
                 slot = processor->loaded_address(bytes, address);
        if (taken)
            mark(finder, branches_called_at(finder, (Location){object, taken}));
        if (slot)
            mark(finder, through_slot(finder, object, slot));
    }
    FunctionIndex functions = functions_of(finder, object);
    EACH (function, functions) {
        bool is_own = !function->hot_half && function->address - section->sh_addr < section->sh_size;
        TailCalls calls = is_own ? branches_tail_calls(finder, function) : (TailCalls){0};
        EACH (call, calls)
            mark(finder, call->to);
    }
}

/* A program that is not position-independent has its addresses in plain, and so has a packed list of relocations. */
static void mark_plain_addresses(BranchFinder *finder, const Object *object, const Elf_Data *data, bool is_code)
{
    GElf_Ehdr header;
    if (is_code && !(gelf_getehdr(object->elf, &header) && header.e_type == ET_EXEC))
        return;
    size_t size = is_code ? sizeof(uint32_t) : sizeof(uint64_t);
    for (size_t at = 0; at + size <= data->d_size; at += is_code ? 1 : size) {
        uint64_t address = 0;
        memcpy(&address, (const char *)data->d_buf + at, size);
        if (object_code(object, address, 1))
            mark(finder, branches_called_at(finder, (Location){object, address}));
    }
}

static void mark_pointers(BranchFinder *finder, const Object *object)
{
    ObjectBranches *known = with_relocations(finder, object);
    if (known->has_pointers_marked || !object->processor)
        return;
    known->has_pointers_marked = true;
    EACH (relocation, known->relocations)
        if (!table_get(&known->slots, &relocation->slot))
            mark(finder, relocated(finder, object, relocation));
    static const char *const names[] = {".text", ".data", ".data.rel.ro", ".rodata", ".init_array", ".fini_array"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        GElf_Shdr header;
        const Elf_Data *data = elf_getdata(find_elf_section(object->elf, names[i], &header), NULL);
        bool is_code = i == 0;
        if (data && is_code && data->d_size == header.sh_size)
            mark_in_code(finder, object, &header, data->d_buf);
        if (data)
            mark_plain_addresses(finder, object, data, is_code);
    }
}

bool branches_may_be_pointed_to(BranchFinder *finder, const RealFunction *function)
{
    /* Its address may have come from dlsym. */
    bool is_looked_up = false;
    for (size_t i = 0; i < finder->objects.count; i++) {
        const Object *object = finder->objects.items[i]->object;
        if (object == function->object || !object_is_system(object))
            mark_pointers(finder, object);
        is_looked_up |= !object_is_system(object) && strings_contain(object->imports, "dlsym");
    }
    return known_function(finder, function)->is_pointed_to ||
           (is_looked_up && function->symbol && find_import(finder, function->symbol).function == function);
}
