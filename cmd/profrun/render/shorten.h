/* Fitting printable text to a terminal. A result is never wider than was asked, and never splits a character. */
#pragma once

#include "base/text.h"

/* Drops the least informative text first: template arguments, then parameters, then outer scopes, then the middle. */
const char *shortened(Arena *arena, const char *name, size_t columns);
/* Breaks lines between words. 0 columns means no limit. */
const char *wrapped(Arena *arena, const char *text, size_t columns);

/* For a message, which may hold names of any length. Lines of a few hundred columns stay as they are. In a longer one,
 * what is in brackets goes first, and then the middle of long words. */
const char *abridged(Arena *arena, const char *text);
