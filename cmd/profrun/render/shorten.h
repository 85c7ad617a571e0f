/* Fitting printable text to a terminal. A result is never wider than was asked, and never splits a character. */
#pragma once

#include "base/text.h"

/* Drops what says least first: template arguments, then parameters, then outer scopes, then the middle. */
const char *shortened(Arena *arena, const char *name, size_t columns);
/* Breaks lines between words. 0 columns means no limit. */
const char *wrapped(Arena *arena, const char *text, size_t columns);
