/* Watches the entries and returns of the program's own allocators. No allocator is replaced, so the program runs the
 * same instructions as it would unwatched. When one allocator calls another, only the outer call counts. */
#pragma once

#include "profgrind/frames.h"
#include "profgrind/machine.h"

/* Set in the `exit` of an allocator's frame, so that its return leaves the fast path. No code has such an address. */
#define AWAITED_EXIT ((Addr)1 << 63)

void allocators_init(void);
/* Translated code calls this at an allocator's entry. */
void allocators_on_entry(Registers *registers, const PlanAllocator *allocator);
/* Called at a return from the frame at the cursor's `allocator_sp`, before the frame is popped. */
void allocators_on_return(const Registers *registers, Cursor *cursor, Addr target);

/* Sends a notice if this system call has taken memory from the kernel outside any known allocator. */
void allocators_check_call(UInt number, const UWord *arguments);
