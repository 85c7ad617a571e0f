#include "render/tables/formats.h"

#include "render/tables/csv_format.h"
#include "render/tables/json_format.h"
#include "render/tables/markdown_format.h"
#include "render/tables/text_format.h"

const TableFormat *const table_formats[] = {&text_format, &json_format, &csv_format, &markdown_format, NULL};

Strings table_format_names(Arena *arena)
{
    Strings names = {0};
    for (const TableFormat *const *each = table_formats; *each; each++)
        PUSH(arena, names, (*each)->name);
    return names;
}
