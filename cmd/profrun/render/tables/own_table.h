/* The table of the user's own lines, for people. */
#pragma once

#include "render/tables/report.h"

/* `left_out` gets the number of lines that the report's threshold and `top` have dropped. */
Grid own_table(Arena *arena, const Report *report, const View *view, size_t *left_out);
/* What a reader must know about the table; or NULL. */
const char *own_table_caveat(const View *view);
/* "malloc 10,000 calls, free 10,000 calls" */
const char *led_to_text(Arena *arena, const LedTo *led_to);
