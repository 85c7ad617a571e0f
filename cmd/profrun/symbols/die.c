#include "symbols/die.h"

#include <dwarf.h>

#include "symbols/byte_reader.h"

enum { MAX_REFERENCE_HOPS = 16 };

bool die_follow(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    if (!dwarf_attr(die, attribute, &found))
        return false;
    if (found.form != DW_FORM_ref_sup4 && found.form != DW_FORM_ref_sup8)
        return dwarf_formref_die(&found, die) != NULL;
    size_t size = found.form == DW_FORM_ref_sup4 ? 4 : 8;
    uint64_t offset = bytes_number(&(ByteReader){found.valp, found.valp + size, false}, size);
    Dwarf_Die target;
    if (!dwarf_offdie(dwarf_getalt(dwarf_cu_getdwarf(found.cu)), offset, &target))
        return false;
    *die = target;
    return true;
}

static bool follow_to_origin(Dwarf_Die *die)
{
    return die_follow(die, DW_AT_abstract_origin) || die_follow(die, DW_AT_specification);
}

Dwarf_Die die_declaration(Dwarf_Die function)
{
    for (int hops = 0; hops < MAX_REFERENCE_HOPS && follow_to_origin(&function);)
        hops++;
    return function;
}

Dwarf_Attribute *die_attribute(Dwarf_Die *die, unsigned attribute, Dwarf_Attribute *found)
{
    Dwarf_Die origin = *die;
    for (int hops = 0; !dwarf_attr(&origin, attribute, found); hops++)
        if (hops == MAX_REFERENCE_HOPS || !follow_to_origin(&origin))
            return NULL;
    return found;
}

const char *die_text(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    return dwarf_formstring(die_attribute(die, attribute, &found));
}

const char *die_name(Dwarf_Die *die)
{
    return die_text(die, DW_AT_name);
}

const char *die_linkage_name(Dwarf_Die *die)
{
    const char *name = die_text(die, DW_AT_linkage_name);
    return name ? name : die_text(die, DW_AT_MIPS_linkage_name);
}

uint32_t die_number(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word number;
    return dwarf_formudata(die_attribute(die, attribute, &found), &number) == 0 ? (uint32_t)number : 0;
}
