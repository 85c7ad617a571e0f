/* A report's callers, callees and call tree, as a grid. */
#pragma once

#include "render/tables/report.h"

/* For a report that is not flat. The tree shows depth by indenting if `indents` is set, and else in a column. */
Grid relations_grid(Arena *arena, const Report *report, const View *view, bool indents);
