/* What translated code calls. Most calls and returns only push or pop a frame, by an edge that the site has taken
 * before, and those few lines are where a run spends its time. All else goes to transfers.h and stacks.h. */
#pragma once

#include "profgrind/laps.h"
#include "profgrind/machine.h"

/* Where translated code finds a field of the cursor. */
#define CURSOR_OFFSET(field) ((Int)(sizeof(Registers) + offsetof(Cursor, field)))

/* Hand the cursor to translated code, and take it back. The second does nothing if it is back already. */
void dispatch_lend_cursor(void);
void dispatch_take_cursor(void);

/* For a site that has a `target`. `edge` is what its slot holds. */
void dispatch_direct_call(Registers *registers, Site *site, Edge *edge);
void dispatch_call(Registers *registers, Site *site, Addr target);
void dispatch_jump(Registers *registers, Site *site, Addr target);
void dispatch_return(Registers *registers, Site *site, Addr target);
/* Code runs on into the next function. */
void dispatch_fall(Registers *registers, Site *site, Addr target);
/* At the end of a block of a stub. */
void dispatch_stub(Registers *registers, UWord instructions, Addr target);
/* The same for one that has pushed something, where calls push nothing. */
void dispatch_binding(Registers *registers, UWord instructions, Addr target);
/* A place has run whose part excludes regions. */
void dispatch_excluded(Registers *registers, const Place *place);

/* A block of a function that may hold a benchmark's loop is about to run; or with NULL, a reading of the clock. */
void dispatch_benchmark(Registers *registers, LapBlock *block);

/* callgrind charges a block when the next one begins. So that both give one figure, a block that ends in a client
 * request is counted after that, and one that ends its thread never is. */
void dispatch_count_deferred(void);
/* Finds the thread in that state, which valgrind may have changed: by a signal, a new thread or a restarted call. */
void dispatch_catch_up(Addr ip, Addr sp);
