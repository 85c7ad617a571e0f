/* The helpers that translated code calls. Most calls and returns only push or pop a frame, along an edge that the site
 * has taken before, and a run spends its time on that fast path. All other cases go to transfers.h and stacks.h. */
#pragma once

#include "profgrind/laps.h"
#include "profgrind/machine.h"

/* Where translated code finds a field of the cursor. */
#define CURSOR_OFFSET(field) ((Int)(sizeof(Registers) + offsetof(Cursor, field)))

/* Copy the cursor to the shadow registers for translated code, and back. Taking it twice does no harm. */
void dispatch_give_cursor(void);
void dispatch_take_cursor(void);

/* For a site from code_direct_site. `edge` is what its slot holds. */
void dispatch_direct_call(Registers *registers, Site *site, Edge *edge);
void dispatch_call(Registers *registers, Site *site, Addr target);
void dispatch_jump(Registers *registers, Site *site, Addr target);
void dispatch_return(Registers *registers, Site *site, Addr target);
/* Execution falls through into the next function. */
void dispatch_fall(Registers *registers, Site *site, Addr target);
/* Called at the end of a block of a PLT stub. */
void dispatch_stub(Registers *registers, UWord instructions, Addr target);
/* The same on AArch64, for a block that writes the stack pointer, which shows lazy binding. */
void dispatch_binding(Registers *registers, UWord instructions, Addr target);
/* Called after a place has run whose fragment is excluded from some region. */
void dispatch_excluded(Registers *registers, const Place *place);

/* Called before a block of a function that may hold a benchmark's loop; or with NULL, at an instruction that reads the
 * processor's clock. */
void dispatch_benchmark(Registers *registers, LapBlock *block);

/* callgrind charges a block when the next one begins. To give the same figures, a block that ends in a client request
 * is counted after the request, and a block that ends its thread is never counted. */
void dispatch_count_deferred(void);
/* Brings the shadow stack up to date with the thread's registers. valgrind changes those outside translated code for a
 * signal, a new thread or a restarted system call. */
void dispatch_catch_up(Addr ip, Addr sp);
