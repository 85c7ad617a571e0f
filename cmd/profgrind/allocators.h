/* Watches the program's own allocators, at their entries and returns. None is replaced, so the program runs the same
 * instructions as it would unwatched. An allocator that another one calls is only a part of that. */
#pragma once

#include "profgrind/frames.h"
#include "profgrind/machine.h"

/* Set in the `exit` of an allocator's frame, so that its return leaves the fast path. No code has such an address. */
#define AWAITED_EXIT ((Addr)1 << 63)

void allocators_init(void);
/* Translated code calls this at the entry of one. */
void allocators_on_entry(Registers *registers, const PlanAllocator *allocator);
/* At a return that leaves the frame at the cursor's `allocator_sp`, before that is popped. */
void allocators_on_return(const Registers *registers, Cursor *cursor, Addr target);

/* Gives a notice if the running thread has just taken memory from the kernel, with no allocator. */
void allocators_check_call(UInt number, const UWord *arguments);
