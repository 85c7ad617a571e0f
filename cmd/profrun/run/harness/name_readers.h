/* From the lines of each suite's listing to the names of its tests. `arguments` are the user's. */
#pragma once

#include "base/text.h"

typedef Strings NameReader(Arena *arena, Strings lines, Strings arguments);

NameReader read_lines, read_googletest, read_doctest, read_catch2, read_libtest, read_criterion;
/* Whether the name marks the test as disabled. It may run all the same, if an option, a variable, a flag file or the
 * program itself says so. */
bool is_disabled_in_googletest(const char *name);
