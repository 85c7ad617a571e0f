/* The short summary of a run that has just been stored. */
#pragma once

#include "render/tables/page.h"

/* A few lines for each region, with the top functions from its file; or one line for each test of a suite. */
bool overview_print_text(const Page *page, const StoredRun *run, Error *error);
/* A row for each region and event. */
bool overview_print_grid(const Page *page, const StoredRun *run, Error *error);
