/* A function's instructions, from objdump, with the cost of each. The costs must have addresses. */
#pragma once

#include "render/tables/annotate.h"

void annotate_instructions(Arena *arena, Annotation *annotation, const View *view, uint32_t item);
