/* A tree of stacks for costs that have none. The root's total is exactly that of the costs.
 *
 * Each frame's width is shared among its own cost and its callees, in the proportions that hold over all calls of its
 * function. A function's recursive calls have proportions of their own, where the file marks them. A call that leads
 * back to a frame above gets no frame: its cost is shared out again from there. So a function's frames add up to its
 * own cost, apart from frames that are too narrow to keep. */
#pragma once

#include "analysis/stacks.h"

Stacks inferred_stacks(Arena *arena, const Summary *by_function, const Metric *metric);
