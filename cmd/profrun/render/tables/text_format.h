/* Text for a terminal. Control characters are spelled out, and names are shortened to fit the page's width. */
#pragma once

#include "render/tables/page.h"

extern const TableFormat text_format;
