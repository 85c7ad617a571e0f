/* Controls which thread runs, so that the work that a call hands to other threads does not depend on chance.
 *
 * valgrind runs one thread at a time, under a lock, and a turn is one period of holding it. The tool wraps that lock,
 * but only to keep it a little longer or to ask for it a little later. So valgrind could have chosen the same order of
 * threads by itself. Each of these rules applies for a limited time:
 *
 *   - Before a call, and after it starts a thread, the other threads settle: they run until they block or prove to be
 *     busy. So the call has to wake any thread that it needs.
 *   - A call keeps the processor until it waits, but gives the others a turn now and then, and a helper only one. So
 *     a helper's work ends a wait, and a short call that waits for nothing runs alone.
 *   - A helper that wakes its caller lets the caller run first. So what the helper does between then and its next sleep
 *     never counts. */
#pragma once

#include "profgrind/frames.h"
#include "profgrind/machine.h"

/* While this is not 0, translated code calls turns_on_entry at the entry of each member of a region that takes helpers.
 * That call may end the time slice. */
extern UWord turns_watch_entries;
void turns_on_entry(Registers *registers, const RoleSet *roles);
/* The same for a marker or a test that the running thread has begun. */
void turns_on_opening(UInt region);

void turns_init(void);
/* These act for the running thread. */
void turns_begin_thread(const Thread *started);
void turns_before_code(void);
/* The running thread will be the next to release the lock, and will ask for it again. */
void turns_expect_release(void);
void turns_end_thread(void);
/* Lets in every thread that is held back, since the process is about to exit or exec. */
void turns_open_all(void);
