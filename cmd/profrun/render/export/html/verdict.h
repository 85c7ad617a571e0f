/* What the page of a comparison opens with: the verdict, the two sides, and each limit that did not hold. */
#pragma once

#include "render/export/html/page_data.h"

json_t *page_verdict(const Export *export);
