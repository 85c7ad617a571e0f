/* A history for programs. profrun-history(7) describes the fields. */
#pragma once

#include "render/tables/page.h"

void history_print_json(const Page *page, const History *history, size_t top);
