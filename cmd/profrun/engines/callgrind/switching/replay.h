/* Shows callgrind the calls that were already open when instrumentation began.
 *
 * callgrind builds its stack from the calls that it sees. After a return through a frame that it never saw, it can take
 * a later call for a return, and lose it. So each thread makes its open calls again, outermost first. One such step is
 * called parking: the thread is moved to the call instruction, with the stack pointer that the function had on entry,
 * and a breakpoint stops it there before anything runs. When it is moved on, callgrind takes the call as made. No
 * instruction is executed and no memory is written, and at the end both registers are put back.
 *
 * A thread that is in a system call, or about to run a signal handler, cannot be moved. It waits: a breakpoint, called
 * a catch, stops it where it resumes, and it is replayed then. If a signal arrives in mid-replay, the thread's
 * registers are restored at once, and it waits in the same way. fence.h keeps the replay out of the results. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* Call this when instrumentation has just begun, or will begin before any other thread runs. If `resumes_at` is 0, the
 * stopped thread is moved at once, so it must be at a breakpoint at the start of a block. Otherwise it is caught at
 * `resumes_at`. */
void replay_threads(Tracees *tracees, Tracee *tracee, uint64_t resumes_at);
/* A child that was forked in a signal handler will return to frames that its parent had yet to replay. */
void replay_inherit(Tracees *tracees, Tracee *child, const Tracee *parent);

/* Returns whether the stop was a replay's. */
bool replay_on_breakpoint(Tracees *tracees, Tracee *tracee);
/* For a signal that is about to be handled. */
void replay_on_signal(Tracees *tracees, Tracee *tracee);

bool replay_needs_signals(const Tracee *tracee);
/* Whether some thread is in mid-replay, so that its pc and sp are not its real ones. */
bool replay_is_moving(const Tracee *tracee);
/* Whether an interrupt must wait. Its stop looks like one at a breakpoint, and some replays would go wrong if the two
 * were confused. */
bool replay_forbids_interrupts(const Tracee *tracee);

/* Call this when instrumentation is switched off. No thread may be in mid-replay. */
void replay_cancel(Tracee *tracee);
/* Call this when the process has ended. */
void replay_release(Tracee *tracee);
