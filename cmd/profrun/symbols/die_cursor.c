#include "symbols/die_cursor.h"

#include <dwarf.h>

/* Compilers number a unit's abbreviations from 1 up. */
enum { MAX_CODE = 1 << 20 };
enum { SIZE_VARIES = -1 };

/* A run of fixed-size attributes, `size` bytes in all, followed by one attribute of the variable-size `form`. A `form`
 * of 0 marks the DIE's last run. */
typedef struct {
    uint32_t size, form;
} AttributeRun;

/* The layout of the DIEs that use one abbreviation. */
struct DieLayout {
    const AttributeRun *runs; /* NULL until the first such DIE is read */
    unsigned tag;
    bool has_children, has_code;
};

static int size_of_form(const DieCursor *cursor, uint64_t form)
{
    switch (form) {
    case DW_FORM_flag_present:
    case DW_FORM_implicit_const:
        return 0;
    case DW_FORM_flag:
    case DW_FORM_data1:
    case DW_FORM_ref1:
    case DW_FORM_strx1:
    case DW_FORM_addrx1:
        return 1;
    case DW_FORM_data2:
    case DW_FORM_ref2:
    case DW_FORM_strx2:
    case DW_FORM_addrx2:
        return 2;
    case DW_FORM_strx3:
    case DW_FORM_addrx3:
        return 3;
    case DW_FORM_data4:
    case DW_FORM_ref4:
    case DW_FORM_ref_sup4:
    case DW_FORM_strx4:
    case DW_FORM_addrx4:
        return 4;
    case DW_FORM_data8:
    case DW_FORM_ref8:
    case DW_FORM_ref_sup8:
    case DW_FORM_ref_sig8:
        return 8;
    case DW_FORM_data16:
        return 16;
    case DW_FORM_addr:
        return cursor->address_size;
    case DW_FORM_ref_addr:
        return cursor->reference_size;
    case DW_FORM_sec_offset:
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strp_sup:
    case DW_FORM_GNU_ref_alt:
    case DW_FORM_GNU_strp_alt:
        return cursor->offset_size;
    default:
        return SIZE_VARIES;
    }
}

static void skip_value(DieCursor *cursor, uint64_t form)
{
    ByteReader *bytes = &cursor->bytes;
    while (form == DW_FORM_indirect)
        form = bytes_uleb128(bytes);
    switch (form) {
    case DW_FORM_sdata:
    case DW_FORM_udata:
    case DW_FORM_ref_udata:
    case DW_FORM_strx:
    case DW_FORM_addrx:
    case DW_FORM_loclistx:
    case DW_FORM_rnglistx:
    case DW_FORM_GNU_addr_index:
    case DW_FORM_GNU_str_index:
        bytes_uleb128(bytes);
        break;
    case DW_FORM_string:
        bytes_string(bytes);
        break;
    case DW_FORM_block:
    case DW_FORM_exprloc:
        bytes_take(bytes, bytes_uleb128(bytes));
        break;
    case DW_FORM_block1:
        bytes_take(bytes, bytes_number(bytes, 1));
        break;
    case DW_FORM_block2:
        bytes_take(bytes, bytes_number(bytes, 2));
        break;
    case DW_FORM_block4:
        bytes_take(bytes, bytes_number(bytes, 4));
        break;
    default:
        bytes_take(bytes, (uint64_t)size_of_form(cursor, form)); /* an unknown form ends the walk */
    }
}

/* NULL if the present DIE's abbreviation is not defined. */
static const DieLayout *add_layout(DieCursor *cursor, uint64_t code)
{
    DieLayout layout = {.tag = (unsigned)dwarf_tag(&cursor->die)};
    if (layout.tag == DW_TAG_invalid || code > MAX_CODE)
        return NULL;
    layout.has_children = dwarf_haschildren(&cursor->die) > 0;
    VECTOR(AttributeRun) runs = {0};
    uint32_t size = 0;
    unsigned name, form;
    for (size_t i = 0; dwarf_getabbrevattr(cursor->die.abbrev, i, &name, &form, NULL) == 0; i++) {
        layout.has_code |= name == DW_AT_low_pc || name == DW_AT_ranges;
        int of_form = size_of_form(cursor, form);
        if (of_form == SIZE_VARIES)
            PUSH(cursor->arena, runs, (AttributeRun){size, form});
        size = of_form == SIZE_VARIES ? 0 : size + (uint32_t)of_form;
    }
    PUSH(cursor->arena, runs, (AttributeRun){size, 0});
    layout.runs = runs.items;
    while (cursor->layouts.count <= code)
        PUSH(cursor->arena, cursor->layouts, (DieLayout){0});
    *AT(cursor->layouts, code) = layout;
    return AT(cursor->layouts, code);
}

/* Reads the next DIE. Returns false on damaged data, or at the zero that ends a list of siblings. */
static bool read_die(DieCursor *cursor)
{
    cursor->die = (Dwarf_Die){.addr = (void *)cursor->bytes.next, .cu = cursor->die.cu};
    uint64_t code = bytes_uleb128(&cursor->bytes);
    if (code == 0)
        return false;
    bool is_known = code < cursor->layouts.count && cursor->layouts.items[code].runs;
    const DieLayout *layout = is_known ? &cursor->layouts.items[code] : add_layout(cursor, code);
    if (!layout) {
        bytes_fail(&cursor->bytes);
        return false;
    }
    cursor->tag = layout->tag;
    cursor->has_code = layout->has_code;
    cursor->has_children = layout->has_children;
    for (const AttributeRun *run = layout->runs; !bytes_take(&cursor->bytes, run->size).has_failed && run->form; run++)
        skip_value(cursor, run->form);
    return !cursor->bytes.has_failed;
}

/* A unit begins with its length; in 64-bit DWARF, after four bytes of ones. */
static bool find_end(DieCursor *cursor, Dwarf_Die *unit)
{
    Dwarf_Die last;
    const unsigned char *first = unit->addr;
    ByteReader header = {first - dwarf_cuoffset(unit) + (cursor->offset_size == 8 ? 4 : 0), first, false};
    uint64_t length = bytes_number(&header, cursor->offset_size);
    if (header.has_failed || length > PTRDIFF_MAX)
        return false;
    cursor->bytes.end = header.next + length;
    return dwarf_die_addr_die(dwarf_cu_getdwarf(unit->cu), (void *)(cursor->bytes.end - 1), &last) &&
           last.cu == unit->cu;
}

DieCursor die_cursor_at(Arena *arena, Dwarf_Die *root)
{
    DieCursor cursor = {*root, .arena = arena};
    Dwarf_Die unit;
    Dwarf_Half version = 0;
    bool is_whole =
        dwarf_cu_die(root->cu, &unit, &version, NULL, &cursor.address_size, &cursor.offset_size, NULL, NULL) &&
        find_end(&cursor, &unit);
    cursor.reference_size = version == 2 ? cursor.address_size : cursor.offset_size;
    cursor.bytes.next = root->addr;
    if (!is_whole || !read_die(&cursor))
        bytes_fail(&cursor.bytes);
    return cursor;
}

bool die_cursor_next(DieCursor *cursor)
{
    for (cursor->depth += cursor->has_children; !cursor->bytes.has_failed && cursor->depth > 0; cursor->depth--)
        if (read_die(cursor))
            return true;
    bytes_fail(&cursor->bytes);
    return false;
}
