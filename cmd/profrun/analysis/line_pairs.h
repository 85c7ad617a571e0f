/* Tells which of a function's old lines became which new one, from their costs alone.
 *
 * An edit moves the lines below it, so the lines are gone through in order, with the distance that the last ones
 * moved. A line whose old place had the same cost has not changed. For any other, each old line of the same cost
 * suggests another distance, and one is adopted only if it explains more of the next few lines than the present one
 * does. Lines that are left over have changed their cost, and are paired by number. */
#pragma once

#include "costs/events.h"

typedef struct CostedLine {
    Name file;
    int64_t number;
    Count cost;
    struct CostedLine *partner; /* NULL for one that is new, or gone */
} CostedLine;
typedef VECTOR(CostedLine) CostedLines;

/* Both are sorted by file and number. */
void pair_lines(CostedLines old, CostedLines new);
