/* Which functions each line of the source belongs to. A template's line has one for each instance. Among real
 * functions, a line belongs to every host into which it is inlined. */
#pragma once

#include "render/export/html/line_figures.h"

typedef struct {
    Table lines;
} LineOwners;

/* `rows` is the view's `summary` or its `relations`. Only the lines that are shown in `figures` are looked at. */
LineOwners line_owners(Arena *arena, const View *view, const Summary *rows, const Table *figures);
/* The page's numbers for the line's functions, the most expensive first. */
json_t *page_line_owners(const LineOwners *owners, LinePlace place, Selection functions);
