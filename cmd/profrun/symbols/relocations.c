#include "symbols/relocations.h"

static Relocation read_relocation(const Object *object, size_t table, const GElf_Rela *raw)
{
    Relocation relocation = {raw->r_offset, .target = (uint64_t)raw->r_addend};
    relocation.is_resolver = object->processor && GELF_R_TYPE(raw->r_info) == object->processor->ifunc_relocation;
    GElf_Shdr header;
    GElf_Sym symbol;
    Elf_Scn *symbols = GELF_R_SYM(raw->r_info) ? elf_getscn(object->elf, table) : NULL;
    if (gelf_getshdr(symbols, &header) &&
        gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(raw->r_info), &symbol)) {
        relocation.symbol = elf_strptr(object->elf, header.sh_link, symbol.st_name);
        relocation.target = symbol.st_shndx == SHN_UNDEF ? 0 : relocation.target + symbol.st_value;
    }
    return relocation;
}

Relocations read_relocations(Arena *arena, const Object *object)
{
    Relocations relocations = {0};
    GElf_Shdr header;
    GElf_Rela raw;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));) {
        bool is_dynamic = gelf_getshdr(section, &header) && header.sh_type == SHT_RELA && (header.sh_flags & SHF_ALLOC);
        Elf_Data *data = is_dynamic ? elf_getdata(section, NULL) : NULL;
        for (int i = 0; data && gelf_getrela(data, i, &raw); i++)
            PUSH(arena, relocations, read_relocation(object, header.sh_link, &raw));
    }
    return relocations;
}
