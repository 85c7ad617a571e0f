#include "symbols/die_cursor.h"

#include <dwarf.h>
#include <string.h>

/* Compilers number a unit's abbreviations from 1 up. */
enum { MAX_CODE = 1 << 20 };
enum { SIZE_VARIES = -1, LEB_BITS = 7, LEB_MORE = 0x80 };

/* Attributes of `size` bytes in all, and then one whose size varies; or, with a `form` of 0, the end. */
typedef struct {
    uint32_t size, form;
} Stretch;

/* What an abbreviation says of its DIEs. */
struct DieLayout {
    const Stretch *stretches; /* NULL until one of them has been met */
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

static bool skip(DieCursor *cursor, uint64_t size)
{
    cursor->next = size <= (uint64_t)(cursor->end - cursor->next) ? cursor->next + size : NULL;
    return cursor->next != NULL;
}

static bool read_leb128(DieCursor *cursor, uint64_t *number)
{
    *number = 0;
    for (unsigned shift = 0; cursor->next < cursor->end; shift += LEB_BITS) {
        unsigned char byte = *cursor->next++;
        *number |= shift < 64 ? (uint64_t)(byte & ~LEB_MORE) << shift : 0;
        if (!(byte & LEB_MORE))
            return true;
    }
    cursor->next = NULL;
    return false;
}

/* valgrind runs only programs with this machine's byte order. */
static bool read_number(DieCursor *cursor, size_t size, uint64_t *number)
{
    const unsigned char *bytes = cursor->next;
    *number = 0;
    if (!skip(cursor, size))
        return false;
    memcpy((char *)number + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof *number - size : 0), bytes, size);
    return true;
}

static bool skip_value(DieCursor *cursor, uint64_t form)
{
    uint64_t number;
    while (form == DW_FORM_indirect)
        if (!read_leb128(cursor, &form))
            return false;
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
        return read_leb128(cursor, &number);
    case DW_FORM_string:
        return skip(cursor, strnlen((const char *)cursor->next, (size_t)(cursor->end - cursor->next)) + 1);
    case DW_FORM_block:
    case DW_FORM_exprloc:
        return read_leb128(cursor, &number) && skip(cursor, number);
    case DW_FORM_block1:
        return read_number(cursor, 1, &number) && skip(cursor, number);
    case DW_FORM_block2:
        return read_number(cursor, 2, &number) && skip(cursor, number);
    case DW_FORM_block4:
        return read_number(cursor, 4, &number) && skip(cursor, number);
    default:
        return skip(cursor, (uint64_t)size_of_form(cursor, form)); /* an unknown form ends the walk */
    }
}

/* NULL if the present DIE's abbreviation is not defined. */
static const DieLayout *add_layout(DieCursor *cursor, uint64_t code)
{
    DieLayout layout = {.tag = (unsigned)dwarf_tag(&cursor->die)};
    if (layout.tag == DW_TAG_invalid || code > MAX_CODE)
        return NULL;
    layout.has_children = dwarf_haschildren(&cursor->die) > 0;
    VECTOR(Stretch) stretches = {0};
    uint32_t size = 0;
    unsigned name, form;
    for (size_t i = 0; dwarf_getabbrevattr(cursor->die.abbrev, i, &name, &form, NULL) == 0; i++) {
        layout.has_code |= name == DW_AT_low_pc || name == DW_AT_ranges;
        int of_form = size_of_form(cursor, form);
        if (of_form == SIZE_VARIES)
            PUSH(cursor->arena, stretches, (Stretch){size, form});
        size = of_form == SIZE_VARIES ? 0 : size + (uint32_t)of_form;
    }
    PUSH(cursor->arena, stretches, (Stretch){size, 0});
    layout.stretches = stretches.items;
    while (cursor->layouts.count <= code)
        PUSH(cursor->arena, cursor->layouts, (DieLayout){0});
    *AT(cursor->layouts, code) = layout;
    return AT(cursor->layouts, code);
}

/* Reads the DIE at `next`, unless that is the zero which ends a list of siblings. */
static bool read_die(DieCursor *cursor)
{
    uint64_t code;
    cursor->die = (Dwarf_Die){.addr = (void *)cursor->next, .cu = cursor->die.cu};
    if (!read_leb128(cursor, &code) || code == 0)
        return false;
    bool is_known = code < cursor->layouts.count && cursor->layouts.items[code].stretches;
    const DieLayout *layout = is_known ? &cursor->layouts.items[code] : add_layout(cursor, code);
    if (!layout) {
        cursor->next = NULL;
        return false;
    }
    cursor->tag = layout->tag;
    cursor->has_code = layout->has_code;
    cursor->has_children = layout->has_children;
    const Stretch *stretch = layout->stretches;
    while (skip(cursor, stretch->size) && stretch->form && skip_value(cursor, stretch->form))
        stretch++;
    return cursor->next != NULL;
}

/* A unit begins with its length; in 64-bit DWARF, after four bytes of ones. */
static bool find_end(DieCursor *cursor, Dwarf_Die *unit)
{
    uint64_t length;
    Dwarf_Die last;
    cursor->end = unit->addr;
    cursor->next = cursor->end - dwarf_cuoffset(unit) + (cursor->offset_size == 8 ? 4 : 0);
    if (!read_number(cursor, cursor->offset_size, &length) || length > PTRDIFF_MAX)
        return false;
    cursor->end = cursor->next + length;
    return dwarf_die_addr_die(dwarf_cu_getdwarf(unit->cu), (void *)(cursor->end - 1), &last) && last.cu == unit->cu;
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
    cursor.next = root->addr;
    if (!is_whole || !read_die(&cursor))
        cursor.next = NULL;
    return cursor;
}

bool die_cursor_next(DieCursor *cursor)
{
    for (cursor->depth += cursor->has_children; cursor->next && cursor->depth > 0; cursor->depth--)
        if (read_die(cursor))
            return true;
    cursor->next = NULL;
    return false;
}
