/* Cleans up the invisible characters that editors and web pages leave in a profile, and that YAML would misread:
 * no-break spaces in place of plain ones, tabs at the end of a line, and DOS's end-of-file character.
 *
 * No value ever changes, and nothing moves to another line or column. libyaml itself says where the values are. */
#pragma once

#include "base/text.h"

#define NO_BREAK_SPACE "\xc2\xa0"
enum { MAX_NESTING = 32 };

/* The text must be UTF-8. */
const char *tidy_profile(Arena *arena, const char *text);
