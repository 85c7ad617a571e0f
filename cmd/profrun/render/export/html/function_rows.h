/* A region's functions on the page, real ones or the source's, with the calls between them and their changes.
 *
 * A function is [name, file, object, calls, self, inclusive, flags].
 * A call is [caller, callee, count, inclusive, whether that is an upper bound, whether it is recursive].
 * A change is [name, file, old name or -1, status, old, new, old calls, new calls, the functions that it stands for,
 * and the file and number of the line that changed most]. Its files have only their last part. */
#pragma once

#include "render/export/html/page_data.h"

/* `rows` is the view's `summary` or its `relations`. `selection` gets the items that are kept. */
json_t *page_functions(Arena *arena, PageData *page, const View *view, const Summary *rows, MetricChanges changes,
                       Selection *selection);
/* For each of the `functions` of `rows`, its number among the `others`, as counterparts.h pairs them. */
json_t *page_counterparts(const View *view, const Summary *rows, Selection functions, Selection others);
