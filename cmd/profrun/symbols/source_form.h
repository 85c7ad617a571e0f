/* Puts a demangled name, or one that a user typed, into a common form. That removes what the compiler adds, such as
 * ABI tags and default template arguments, and expands the standard library's aliases. Both sides of a match go
 * through it. */
#pragma once

#include "base/text.h"

const char *source_form(Arena *arena, const char *name);
/* The byte after the bracket that closes the one at `open`, or the end. */
const char *skip_brackets(const char *open);
