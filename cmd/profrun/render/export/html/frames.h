/* A region's flame graph on the page. The trees of all its metrics are laid over one another, so that a frame keeps
 * its number whichever is shown.
 *
 * A frame is [name, depth, function, whether it is inlined, totals], parents first. In a comparison, the old and the
 * new figures of view_frame_changes follow. These three have a count for each metric that adds up. */
#pragma once

#include "render/export/html/page_data.h"

/* `rows` is the view's `summary` or its `relations`, and `functions` says which of its items the page holds. */
json_t *page_frames(PageData *page, const View *view, const Summary *rows, Selection functions);
