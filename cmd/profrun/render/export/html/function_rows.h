/* A region's functions on the page, real ones or the source's, with the calls between them and their changes.
 *
 * A function is [name, file, object, its most expensive line, calls, self, inclusive, flags].
 * A call is [caller, callee, count, inclusive]; that of an inlined copy has a count of -1.
 * A change is [name, file, old name or -1, status, old, new, old calls, new calls, the functions that it stands for,
 * and the file and number of the line that changed most]. Its files have only their last part. */
#pragma once

#include "render/export/html/page_data.h"

/* `rows` is the view's `summary` or its `relations`. `selection` gets the items that are kept. */
json_t *page_functions(Arena *arena, PageData *page, const View *view, const Summary *rows, MetricChanges changes,
                       Selection *selection);
