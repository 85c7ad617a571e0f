/* Puts inlined frames into a tree of real ones. A function's own cost, and that of each of its callees, is divided
 * among the copies that it was spent in. That is exact, unless one callee is called from several copies: what lies
 * below it is then shared among those by proportion. */
#pragma once

#include "analysis/stacks.h"

/* The costs that `real` was built from must have their lines. The total never changes. */
Stacks stacks_with_inlined(Arena *arena, const Stacks *real, const Costs *costs, const Metric *metric);
