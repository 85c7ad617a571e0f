/* callgrind charges a stub in .plt to its caller, but takes one in .plt.sec or .plt.got for a function with no name
 * and no object. Most distributions' compilers make those. */
#pragma once

#include "costs/costs.h"

/* Gives the cost of such stubs to the lines that call them, and makes those lines call the real functions. The totals
 * never change. */
void costs_skip_stubs(Costs *costs);
