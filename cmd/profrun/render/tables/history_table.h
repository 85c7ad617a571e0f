/* A history, laid out for people: each region's trend, the steps by commit, the drift, and the commits with no figures.
 */
#pragma once

#include "render/tables/page.h"

/* `top` is how many regions to show in each list. */
void history_print(const Page *page, const History *history, size_t top);
/* A row for each commit and region. */
void history_print_rows(const Page *page, const History *history, size_t top);
