/* A comparison, laid out for people: what the limits say, and then the changes by region, function and line. */
#pragma once

#include "render/tables/page.h"

void changes_print(const Page *page, const Comparison *comparison, size_t top);
