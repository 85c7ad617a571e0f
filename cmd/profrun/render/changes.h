/* Prints a comparison: by region, then by function, then by line; and what the limits say. */
#pragma once

#include "render/grid.h"
#include "store/comparison.h"

/* `top` is how many functions to show for each region; 0 for all. */
void changes_print(const Comparison *comparison, const Page *page, int64_t top);
