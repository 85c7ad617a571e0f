/* Finds out whether a thread in a system call is really blocked.
 *
 * Waits on futexes can be followed from the calls alone (see waits.h). Whether a read, a write or a poll blocks is
 * known only to the kernel. */
#pragma once

void returns_init(void);
/* The running thread is about to release valgrind's lock. */
void returns_expect(void);
/* The calling thread is about to ask for the lock. It does not hold it, so it is not the running thread. */
void returns_note(void);
/* Waits until each other thread in such a call sleeps or has returned, and marks those that have returned as woken. */
void returns_find(void);
