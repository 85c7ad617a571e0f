/* Where the random programs have their fibers' stacks, so that the oracle can tell them apart by address alone. */
#pragma once

#define FIBER_STACKS 0x200000000UL
enum { MAX_FIBERS = 8, FIBER_STACK_SIZE = 1 << 18 };
