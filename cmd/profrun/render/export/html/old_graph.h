/* The old side of a comparison's functions and calls, for the callers and callees of the function that is chosen.
 *
 * It is {inclusive, calls}. `inclusive` has, for each function of the page, its old inclusive cost, or null if it is
 * new. A call is [caller, callee, count, cost], as in function_rows.h. In place of a function that is gone stands its
 * name, as a string. Each cost has a count for each of the new side's metrics that add up. */
#pragma once

#include "render/export/html/page_data.h"

/* `rows` is the view's `summary` or its `relations`. Returns NULL if the old side has no calls, as in a baseline. */
json_t *page_old_graph(const View *view, const Summary *rows, MetricChanges changes, Selection functions);
