/* Shows callgrind the calls that were already open when instrumentation began.
 *
 * callgrind builds its stack from the calls that it sees. After a return through a frame that it never saw, it can take
 * a later call for a return, and lose it. So each thread makes its open calls again, outermost first, by parking: it is
 * moved to the call instruction, with the stack pointer that the function had on entry, and a breakpoint stops it
 * there before anything runs. When it is moved on, callgrind takes the call as made. No instruction is executed and
 * no memory is written, and at the end both registers are put back.
 *
 * A thread that is in a system call, or about to run a signal handler, cannot be moved. It waits: a breakpoint catches
 * it where it goes on, and it is replayed then. A signal for a thread in mid-replay puts it back at once, to wait.
 * fence.h keeps the replay out of the results. */
#pragma once

#include "engines/callgrind/switching/tracee.h"

/* Instrumentation has just begun, or will before any other thread runs. The thread that stopped is moved at once if
 * `resumes_at` is 0, which needs a breakpoint at the start of a block; or else it is caught there. */
void replay_threads(Tracees *tracees, Tracee *tracee, uint64_t resumes_at);
/* A child that was forked in a signal handler will return to frames that its parent had yet to replay. */
void replay_inherit(Tracees *tracees, Tracee *child, const Tracee *parent);

/* Returns whether the stop was a replay's. */
bool replay_on_breakpoint(Tracees *tracees, Tracee *tracee);
/* For a signal that is about to be handled. */
void replay_on_signal(Tracees *tracees, Tracee *tracee);

bool replay_needs_signals(const Tracee *tracee);
/* Whether some thread is away from its true place. */
bool replay_is_moving(const Tracee *tracee);
/* The stop for an interrupt looks like one at a breakpoint, and some replays cannot afford the doubt. */
bool replay_forbids_interrupts(const Tracee *tracee);

/* When instrumentation is switched off. No thread may be moving. */
void replay_cancel(Tracee *tracee);
/* When the process is gone. */
void replay_release(Tracee *tracee);
