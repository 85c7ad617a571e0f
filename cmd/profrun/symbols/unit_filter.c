#include "symbols/unit_filter.h"

#include <dwarf.h>
#include <gelf.h>

enum { OFFSET_SIZE = 4, MAX_WORDS = 32 };

static Bytes section_of(const DwarfTree *tree, const char *name)
{
    return unpacked_section(dwarf_getelf(tree->info->dwarf), name);
}

/* Empty if the range is not wholly inside `bytes`. */
static Bytes slice_of(Bytes bytes, uint64_t offset, uint64_t size)
{
    return offset <= bytes.size && size <= bytes.size - offset ? (Bytes){bytes.start + offset, size} : (Bytes){0};
}

static uint32_t offset_at(const unsigned char *bytes)
{
    uint32_t offset;
    memcpy(&offset, bytes, sizeof offset);
    return offset;
}

static bool is_at_border(const unsigned char *byte, Bytes bytes)
{
    return byte < bytes.start || byte >= bytes.start + bytes.size || !is_word((char)*byte);
}

/* The next occurrence of the word, starting at `from`; or NULL. The byte before the word is not checked, since a string
 * may begin at the word. */
static const unsigned char *find_word(Bytes bytes, const unsigned char *from, SoughtWord word)
{
    size_t length = strlen(word.text);
    const unsigned char *end = bytes.start + bytes.size;
    for (; (from = memmem(from, (size_t)(end - from), word.text, length)); from++)
        if (!word.is_whole || is_at_border(from + length, bytes))
            return from;
    return NULL;
}

static UnitFilter filter_for(Arena *arena, const DwarfTree *tree, SoughtWords words, const char *section)
{
    UnitFilter filter = {tree, words, words.count > MAX_WORDS, section_of(tree, section), NULL, NULL};
    bool *endings = NEW(arena, bool, UINT16_MAX + 1);
    filter.endings = endings;
    unsigned char *holders = NEW(arena, unsigned char, filter.strings.size / 8 + 1);
    filter.holders = holders;
    EACH (word, words)
        filter.passes_all |= !*word->text;
    const unsigned char *start = filter.strings.start;
    for (size_t i = 0; start && !filter.passes_all && i < words.count; i++)
        /* A linker may store one string as the tail of another, so a string with the word may begin at any earlier
         * byte. */
        for (const unsigned char *found = start; (found = find_word(filter.strings, found, words.items[i])); found++) {
            bool is_inside = words.items[i].is_whole && !is_at_border(found - 1, filter.strings);
            for (size_t offset = (size_t)(found - start) + 1; offset-- > 0 && start[offset];) {
                holders[offset / 8] |= (unsigned char)(1 << offset % 8);
                endings[(uint16_t)offset] = true;
                if (is_inside)
                    break;
            }
        }
    return filter;
}

UnitFilter unit_filter_for_names(Arena *arena, const DwarfTree *tree, SoughtWords words)
{
    return filter_for(arena, tree, words, ".debug_str");
}

UnitFilter unit_filter_for_files(Arena *arena, const DwarfTree *tree, SoughtWords words)
{
    return filter_for(arena, tree, words, ".debug_line_str");
}

/* If the bytes could not be located, the word cannot be ruled out. */
static bool may_hold_word(const UnitFilter *filter, Bytes bytes)
{
    if (!bytes.start)
        return true;
    for (size_t i = 0; i + OFFSET_SIZE <= bytes.size; i++) {
        uint32_t offset = offset_at(bytes.start + i);
        if (filter->endings[(uint16_t)offset] && offset < filter->strings.size &&
            (filter->holders[offset / 8] >> offset % 8 & 1))
            return true;
    }
    EACH (word, filter->words)
        if (find_word(bytes, bytes.start, *word))
            return true;
    return false;
}

typedef struct {
    bool has_copies, has_scopes, refers_to_others;
} Abbreviations;

static Abbreviations abbreviations_of(Dwarf_Die *unit)
{
    Abbreviations found = {0};
    size_t length;
    Dwarf_Abbrev *abbreviation;
    for (Dwarf_Off offset = 0;
         (abbreviation = dwarf_getabbrev(unit, offset, &length)) && abbreviation != DWARF_END_ABBREV;
         offset += length) {
        unsigned tag = dwarf_getabbrevtag(abbreviation);
        found.has_copies |= tag == DW_TAG_inlined_subroutine;
        found.has_scopes |= tag == DW_TAG_base_type || tag == DW_TAG_namespace || tag == DW_TAG_structure_type ||
                            tag == DW_TAG_class_type;
        unsigned name, form;
        for (size_t i = 0; dwarf_getabbrevattr(abbreviation, i, &name, &form, NULL) == 0; i++)
            found.refers_to_others |= form == DW_FORM_ref_addr || form == DW_FORM_ref_sig8 ||
                                      form == DW_FORM_ref_sup4 || form == DW_FORM_strp_sup ||
                                      form == DW_FORM_GNU_ref_alt || form == DW_FORM_GNU_strp_alt;
    }
    return found;
}

bool unit_has_copies(DwarfUnit *unit)
{
    return abbreviations_of(&unit->content).has_copies;
}

bool unit_has_scopes(Dwarf_Die *unit)
{
    return abbreviations_of(unit).has_scopes;
}

static bool has_short_offsets(const DwarfUnit *unit)
{
    Dwarf_Die root;
    uint8_t offset_size = 0;
    dwarf_cu_die(unit->handle, &root, NULL, NULL, NULL, &offset_size, NULL, NULL);
    return offset_size == OFFSET_SIZE;
}

static bool find_offset(Dwarf_Die *die, unsigned name, Dwarf_Word *offset)
{
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), offset) == 0;
}

/* A unit, a line table and a table of strings' offsets each begin with their length. */
static Bytes table_at(Bytes section, uint64_t offset)
{
    Bytes length = slice_of(section, offset, OFFSET_SIZE);
    return length.start ? slice_of(section, offset + OFFSET_SIZE, offset_at(length.start)) : length;
}

bool unit_may_have_name(const UnitFilter *filter, DwarfUnit *unit)
{
    enum { OFFSETS_HEADER_SIZE = 8 };
    Dwarf_Word base;
    if (filter->passes_all || !filter->strings.start ||
        dwarf_cu_getdwarf(unit->content.cu) != filter->tree->info->dwarf || !has_short_offsets(unit))
        return true;
    Bytes own =
        table_at(section_of(filter->tree, ".debug_info"), dwarf_dieoffset(&unit->root) - dwarf_cuoffset(&unit->root));
    return may_hold_word(filter, own) ||
           (find_offset(&unit->root, DW_AT_str_offsets_base, &base) &&
            may_hold_word(filter,
                          table_at(section_of(filter->tree, ".debug_str_offsets"), base - OFFSETS_HEADER_SIZE))) ||
           abbreviations_of(&unit->root).refers_to_others;
}

bool unit_may_have_file(const UnitFilter *filter, DwarfUnit *unit)
{
    Dwarf_Word offset;
    if (filter->passes_all || !has_short_offsets(unit))
        return true;
    if (!find_offset(&unit->root, DW_AT_stmt_list, &offset))
        return false;
    /* The file names are in the header. Its length comes after the version, and from DWARF 5 on after two more
     * bytes. */
    Bytes table = table_at(section_of(filter->tree, ".debug_line"), offset);
    return may_hold_word(filter, table.size ? table_at(table, table.start[0] >= 5 ? 4 : 2) : table);
}
