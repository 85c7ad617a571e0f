/* How a view differs from an older run, in any of its metrics. `rows` is the view's `summary` or its `relations`. */
#pragma once

#include "render/view.h"

/* The view's `change`, made anew for real functions or the source's, in that metric. False if the sides cannot be
 * compared so. */
bool view_change(Arena *arena, const View *view, bool is_by_source, const Metric *metric, RegionChange *change);

/* One for each frame of the view's stacks, as path_changes.h says: by path if the view has a `before`, and otherwise
 * by function. NULL if nothing is compared. */
Change *view_frame_changes(Arena *arena, const View *view, const Summary *rows, const Metric *metric,
                           const Stacks *stacks);
/* The legend for the red and blue of those changes. */
const char *view_colors_note(const View *view);
