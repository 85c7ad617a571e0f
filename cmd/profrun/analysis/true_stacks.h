/* The tree of stacks that a run measured with `stacks: N`. Every frame's own cost is exact.
 *
 * The file gives each function's nearest N callers. The rest of a deeper stack follows from the calls in the file, if
 * all of the function's calls came by one path. If they came by several, the N callers are put below the last frame
 * that those paths share, and a frame between the two stands for the calls that are left out. */
#pragma once

#include "analysis/stacks.h"

Stacks true_stacks(Arena *arena, const Costs *costs, const Metric *metric);
