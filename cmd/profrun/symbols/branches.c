#include "symbols/branches.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "base/intern.h"
#include "symbols/code.h"
#include "symbols/relocations.h"

enum { HIDDEN_VERSION = 0x8000 };

typedef struct {
    Name name;
    uint64_t address; /* 0 for an IFUNC */
} Export;

/* Each field is read when it is first needed. */
struct ObjectBranches {
    const Object *object;
    FunctionIndex functions;
    Relocations relocations;
    Table slots, exports; /* `slots` has only the relocations of the GOT */
    Dwarf_CFI *unwinding;
};

typedef VECTOR(Instruction) Calls;

typedef struct {
    const RealFunction *function;
    Calls calls; /* by address, without those of its cold half */
    TailCalls tail_calls;
    bool is_scanned;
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

const Object *branches_nth_object(const BranchFinder *finder, size_t index)
{
    return index < finder->objects.count ? finder->objects.items[index]->object : NULL;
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

FunctionIndex branches_functions(BranchFinder *finder, const Object *object)
{
    ObjectBranches *known = branches_of(finder, object);
    if (!known->functions.items)
        known->functions = function_index_of(&finder->arena, object);
    return known->functions;
}

const RealFunction *branches_function_at(BranchFinder *finder, Location location)
{
    return function_index_find(branches_functions(finder, location.object), location.address);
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
Destination branches_of_import(BranchFinder *finder, const char *import)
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
        return branches_of_import(finder, relocation->symbol);
    return (Destination){function_beginning_at(finder, (Location){object, relocation->target}), relocation->symbol,
                         false};
}

Destination branches_through_slot(BranchFinder *finder, const Object *object, uint64_t slot)
{
    const Relocation *relocation = table_get(&with_relocations(finder, object)->slots, &slot);
    return relocation ? relocated(finder, object, relocation) : by_pointer;
}

Destination branches_called_at(BranchFinder *finder, Location target)
{
    const Object *object = target.object;
    const RealFunction *function = function_beginning_at(finder, target);
    uint64_t slot = code_stub_slot(object, target.address);
    if (slot && !(function && function->symbol) && !is_in_section(object, ".text", target.address))
        return branches_through_slot(finder, object, slot);
    return (Destination){.function = function};
}

static Destination destination_of(BranchFinder *finder, const Object *object, Instruction branch)
{
    if ((branch.kind != INSTRUCTION_CALL && branch.kind != INSTRUCTION_JUMP) || !branch.operand)
        return by_pointer;
    return branch.through_pointer ? branches_through_slot(finder, object, branch.operand)
                                  : branches_called_at(finder, (Location){object, branch.operand});
}

static bool is_known(Destination destination)
{
    return destination.function || destination.import || destination.is_pointer;
}

static void list_calls(Arena *arena, const RealFunction *half, Calls *calls)
{
    for (CodeCursor cursor = code_cursor_at(half->object, half->address, half->size); code_cursor_next(&cursor);)
        if (cursor.instruction.kind == INSTRUCTION_CALL)
            PUSH(arena, *calls, cursor.instruction);
}

static Instruction call_in(BranchFinder *finder, const RealFunction *function, uint64_t return_address)
{
    const RealFunction *cold = function->cold_half;
    const RealFunction *half = cold && return_address - 1 - cold->address < cold->size ? cold : function;
    Calls *calls = &known_function(finder, half)->calls;
    if (calls->count == 0)
        list_calls(&finder->arena, half, calls);
    size_t below = count_up_to(calls->items, calls->count, sizeof(Instruction), return_address - 1);
    Instruction call = below ? calls->items[below - 1] : (Instruction){0};
    return call.address + call.length == return_address ? call : (Instruction){0};
}

static Instruction guess_call(const Object *object, uint64_t return_address)
{
    const unsigned char *code =
        object->processor ? object_code(object, return_address - MAX_CALL_LENGTH, MAX_CALL_LENGTH) : NULL;
    size_t length = code ? object->processor->call_length(code) : 0;
    return length ? code_instruction_at(object, return_address - length) : (Instruction){0};
}

Destination branches_called_before(BranchFinder *finder, Location return_address)
{
    const Object *object = return_address.object;
    const RealFunction *caller = branches_function_at(finder, (Location){object, return_address.address - 1});
    Instruction call =
        caller ? call_in(finder, caller, return_address.address) : guess_call(object, return_address.address);
    Destination destination = destination_of(finder, object, call);
    return is_known(destination) ? destination : by_pointer;
}

Destination branches_jumped_to(BranchFinder *finder, Location jump)
{
    Instruction found = code_instruction_at(jump.object, jump.address);
    return found.kind == INSTRUCTION_JUMP ? destination_of(finder, jump.object, found) : by_pointer;
}

/* Whether the function's frame holds only the return address. Also true if no unwinding table covers the address. */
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

static void scan_half(BranchFinder *finder, const RealFunction *function, const RealFunction *half, TailCalls *found)
{
    const Object *object = function->object;
    for (CodeCursor cursor = code_cursor_at(object, half->address, half->size); code_cursor_next(&cursor);) {
        Instruction jump = cursor.instruction;
        if (jump.kind != INSTRUCTION_JUMP || jump.operand - half->address < half->size)
            continue;
        Destination to = destination_of(finder, object, jump);
        if (is_known(to) && to.function != function && has_no_frame_at(branches_of(finder, object), jump.address))
            PUSH(&finder->arena, *found, (TailCall){{object, jump.address}, to});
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

Destinations branches_stored_pointers(Arena *arena, BranchFinder *finder, const Object *object)
{
    const ObjectBranches *known = with_relocations(finder, object);
    Destinations stored = {0};
    EACH (relocation, known->relocations)
        if (!table_get(&known->slots, &relocation->slot))
            PUSH(arena, stored, relocated(finder, object, relocation));
    return stored;
}
