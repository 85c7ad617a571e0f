/* JSON, as profrun-run(5) describes it. A verb prints one value. Released fields keep their names and meanings. */
#pragma once

#include "render/tables/page.h"

extern const TableFormat json_format;
