/* Users' text, made fit for UTF-8 formats and for terminals. */
#pragma once

#include "base/text.h"

/* The string itself if it is UTF-8; otherwise its stray bytes are read as Windows-1252. */
const char *as_utf8(Arena *arena, const char *string);
/* UTF-8 in which control characters, other than those in `kept`, are spelled out, as in \x1b. */
const char *printable(Arena *arena, const char *string, const char *kept);
/* Terminal columns. */
size_t display_width(const char *string);
/* The longest beginning, or ending, that fits in `columns`. */
const char *display_head(Arena *arena, const char *string, size_t columns);
const char *display_tail(const char *string, size_t columns);
