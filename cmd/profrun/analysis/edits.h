/* The edits to a function's source. Within an edit, it is not known which new line replaces which old one, so only the
 * sums of their costs are compared. */
#pragma once

#include "analysis/line_pairs.h"

typedef struct {
    Count old_cost, new_cost;
    LedTo old_led_to, new_led_to;
    const LinePair *named; /* the new line that best accounts for the growth */
} Edit;
typedef VECTOR(Edit) Edits;

typedef Count CostOfLine(const void *side, const OutlineLine *line);

Edits edits_that_grew(Arena *arena, LinePairs lines, CostOfLine *cost_of, const void *old_side, const void *new_side);
