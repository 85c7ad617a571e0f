/* Says why a name matches nothing. */
#pragma once

#include "symbols/pattern.h"
#include "symbols/program.h"

/* Always false. */
bool fail_on_unmatched(Arena *arena, const Program *program, Objects searched, const Pattern *pattern, Place place,
                       Error *error);
