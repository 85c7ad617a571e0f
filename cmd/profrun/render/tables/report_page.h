/* One region of `profrun report`, laid out for people: a heading, its caveats, and a table with as many columns as
 * fit. */
#pragma once

#include "render/tables/page.h"

void report_page_print(const Page *page, Report *report, const View *view);
bool report_page_growth(const Page *page, Report *report, const StoredRun *run, const char *event, Error *error);
