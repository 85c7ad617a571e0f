/* The short summary of a finished run. */
#pragma once

#include "render/grid.h"
#include "store/run.h"

/* It reads each region's file, for the top functions. */
bool overview_print(const Run *run, const Page *page, Error *error);
