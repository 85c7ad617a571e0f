/* Markdown for a forge. Users' text makes no markup, link or mention. */
#pragma once

#include "render/tables/page.h"

extern const TableFormat markdown_format;
