/* Users' text, made fit for UTF-8 formats and for terminals. Names and paths are any bytes, and stay so inside
 * profrun. They are made valid only on the way out, and no other encoding is ever guessed. */
#pragma once

#include "base/text.h"

/* How many of the string's first bytes are valid UTF-8. */
size_t utf8_prefix_length(const char *string);
/* The string itself if it is UTF-8; otherwise its stray bytes are spelled out, as in \xe9. */
const char *as_utf8(Arena *arena, const char *string);
/* UTF-8 in which control characters, other than those in `kept`, are spelled out, as in \x1b. */
const char *printable(Arena *arena, const char *string, const char *kept);
/* The first `most` bytes of the string, without splitting a character, followed by "…" if anything was cut off. */
const char *cut_to_bytes(Arena *arena, const char *string, size_t most);
/* The number of terminal columns that the string takes. */
size_t display_width(const char *string);
/* The longest beginning, or ending, that fits in `columns`. */
const char *display_head(Arena *arena, const char *string, size_t columns);
const char *display_tail(const char *string, size_t columns);
