/* The formats of every verb that prints a table. */
#pragma once

#include "render/tables/page.h"

/* The first is the default. It ends with NULL. */
extern const TableFormat *const table_formats[];

Strings table_format_names(Arena *arena);
