/* From the lines of each suite's listing to the names of its tests. `arguments` are the user's. */
#pragma once

#include "base/text.h"

typedef Strings NameReader(Arena *arena, Strings lines, Strings arguments);

NameReader read_lines, read_googletest, read_doctest, read_catch2, read_libtest, read_criterion;
/* An option, a variable, a file of options or the program itself may have such a test run after all. */
bool is_disabled_in_googletest(const char *name);
