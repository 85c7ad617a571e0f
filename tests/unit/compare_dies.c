/* compare_dies FILE: fails unless the cursor meets the same DIEs as libdw's own walk. Prints how many there are. */
#include <dwarf.h>
#include <stdio.h>

#include "symbols/debug_info.h"
#include "symbols/die_cursor.h"

static bool follow_children(Dwarf_Die *parent, size_t depth, DieCursor *cursor, size_t *count)
{
    Dwarf_Die die;
    for (int more = dwarf_child(parent, &die); more == 0; more = dwarf_siblingof(&die, &die), ++*count) {
        bool has_code = dwarf_hasattr(&die, DW_AT_low_pc) || dwarf_hasattr(&die, DW_AT_ranges);
        if (!die_cursor_next(cursor) || cursor->die.addr != die.addr || cursor->depth != depth ||
            cursor->tag != (unsigned)dwarf_tag(&die) || cursor->has_code != has_code ||
            !follow_children(&die, depth + 1, cursor, count))
            return false;
    }
    return true;
}

int main(int argument_count, char **arguments)
{
    DebugInfo info = {0};
    if (argument_count == 2)
        debug_info_open(&info, arguments[1]);
    Dwarf_CU *unit = NULL;
    Dwarf_Die root, split;
    uint8_t kind;
    size_t count = 0;
    bool agrees = true;
    while (agrees && info.dwarf && dwarf_get_units(info.dwarf, unit, &unit, NULL, &kind, &root, &split) == 0) {
        SCRATCH(arena);
        Dwarf_Die *content = kind == DW_UT_skeleton ? &split : &root;
        DieCursor cursor = die_cursor_at(&arena, content);
        agrees = follow_children(content, 1, &cursor, &count) && !die_cursor_next(&cursor);
    }
    debug_info_close(&info);
    printf("%zu\n", count);
    return !agrees || count == 0;
}
