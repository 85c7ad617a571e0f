/* Steers which thread runs, so that what a call hands to others does not depend on chance.
 *
 * valgrind runs one thread at a time, under a lock. The tool stands between valgrind and that lock, where it only keeps
 * the lock a little longer or asks for it a little later. So each order of threads is one that valgrind could have
 * chosen, and every rule has a bound:
 *
 *   - Before a call, and when it has started a thread, the others run until they wait or prove busy. So the call must
 *     wake whichever it needs.
 *   - A call keeps the processor until it waits, but lets the others have a turn now and then. So a helper's work ends
 *     a wait, and a short call that waits for nothing runs alone.
 *   - A helper that wakes its caller lets that run first. So what it does before it sleeps again never counts. */
#pragma once

#include "profgrind/frames.h"
#include "profgrind/machine.h"

/* Translated code calls turns_on_entry, at the entry of a member of a region with helpers, while this is not 0. That
 * may end the time slice. */
extern UWord turns_watch_entries;
void turns_on_entry(Registers *registers, const RoleSet *roles);
/* The same for a marker or a test that the running thread has begun. */
void turns_on_opening(UInt region);

void turns_init(void);
/* These act for the running thread. */
void turns_begin_thread(const Thread *started);
void turns_before_code(void);
/* The next release of the lock is its own, and it will ask for the lock again. */
void turns_expect_release(void);
void turns_end_thread(void);
/* Nobody stands back any longer, since all other threads are about to end. */
void turns_open_all(void);
