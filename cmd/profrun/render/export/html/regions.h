/* Gathers the page's data for each region. In a comparison, the regions are ordered by standing (see headline.h), and
 * include those that are gone. */
#pragma once

#include "render/export/html/page_data.h"

/* Sets `regions`, `files` and `metrics`. `metrics` has a list for each set of events, and each region gives the number
 * of its list. */
void page_add_regions(PageData *page, json_t *data);
