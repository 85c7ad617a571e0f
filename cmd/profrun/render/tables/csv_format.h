/* CSV. A verb prints one table, with one row of titles, whatever the number of regions. Numbers are exact. */
#pragma once

#include "render/tables/page.h"

extern const TableFormat csv_format;
