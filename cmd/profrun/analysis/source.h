/* Costs by the functions of the source, whatever the compiler made of them. Each inlined copy becomes a function,
 * with a call from its host that has a cost and no count. A function's clones and its cold half get its plain name.
 * Code that has no source frames stays as it is, and the totals never change. */
#pragma once

#include "costs/costs.h"

/* Fills a zeroed Costs. `costs` must have its lines. */
void costs_by_source(const Costs *costs, Costs *source);
/* The frame that a call is made in. callgrind takes a jump to a function's cold half for a call, but that is no
 * callee of the copy that jumped. */
const SourceFrame *calling_frame(const Costs *costs, const Call *call);
