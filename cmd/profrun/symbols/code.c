#include "symbols/code.h"

static bool names_import(const Object *object, size_t table, size_t index, const char *import)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    Elf_Scn *symbols = elf_getscn(object->elf, table);
    if (!gelf_getshdr(symbols, &header) || !gelf_getsym(elf_getdata(symbols, NULL), (int)index, &symbol))
        return false;
    const char *name = elf_strptr(object->elf, header.sh_link, symbol.st_name);
    return name && equal(name, import);
}

/* Whether the loader fills the pointer at `slot` with the import's address. */
static bool holds_import(const Object *object, uint64_t slot, const char *import)
{
    GElf_Shdr header;
    GElf_Rela relocation;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));) {
        Elf_Data *data =
            gelf_getshdr(section, &header) && header.sh_type == SHT_RELA ? elf_getdata(section, NULL) : NULL;
        for (int i = 0; data && gelf_getrela(data, i, &relocation); i++)
            if (relocation.r_offset == slot)
                return names_import(object, header.sh_link, GELF_R_SYM(relocation.r_info), import);
    }
    return false;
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
    for (uint64_t at = address; at < address + size; at++) {
        bool through_pointer = false;
        uint64_t target = target_at(object, at, &through_pointer);
        if (target && !through_pointer)
            target = target_at(object, target, &through_pointer);
        if (target && through_pointer && holds_import(object, target, import))
            return true;
    }
    return false;
}
