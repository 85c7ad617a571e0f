/* Gathers each region's part of the page's data. In a comparison they come in the order of their standing, with those
 * that are gone. */
#pragma once

#include "render/export/html/page_data.h"

/* Sets `regions`, `files` and `metrics`. That has a list for each set of events, and a region gives its list's number.
 */
void page_add_regions(PageData *page, json_t *data);
