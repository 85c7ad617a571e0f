/* A comparison, laid out for people: the changes by region, function and line, and last what the limits say. */
#pragma once

#include "render/tables/page.h"

/* With a `top` of BRIEFLY, it fits a screen. */
void changes_print(const Page *page, const Comparison *comparison, size_t top);

/* The sections that review.h lays out in another order. */
void changes_add_columns(Grid *grid, const char *event);
void changes_add_total(Grid *grid, const RegionChange *region);
/* `old_name` may be NULL. */
const char *changes_name(Arena *arena, const char *name, const char *old_name);
bool changes_has_details(const RegionChange *region);
void changes_print_details(const Page *page, const Comparison *comparison, const RegionChange *region, size_t top);
/* A sentence for each reason that limits were not checked. */
Strings changes_unchecked(Arena *arena, const Comparison *comparison);
