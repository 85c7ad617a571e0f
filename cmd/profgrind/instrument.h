/* All that the tool adds to the program's code.
 *
 *   Each block    adds 1 to its slot of the current node, and its length to the clock.
 *   A call, a return, and a jump that may leave the function
 *                 call dispatch.h. A direct one into a stub only notes its site, and the stub makes the call.
 *   The entry of an allocator, or of a member of a region with helpers
 *                 calls allocators.h or turns.h.
 *   A write to the stack pointer that may switch stacks
 *                 notes the old one; see stacks.h.
 *
 * While instrumentation is off, the tool adds only the checks that switch it back on; see rest.h. */
#pragma once

#include "profgrind/core.h"

/* Before valgrind reads its options. */
void instrument_init(void);
/* Before valgrind's scheduler runs translated code. */
void instrument_before_code(ThreadId thread);
IRSB *instrument(VgCallbackClosure *closure, IRSB *original, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word, IRType host_word);
