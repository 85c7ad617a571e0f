/* Follows the program from one of its stacks to another: into signal handlers, and between fibers.
 *
 * The distance that the stack pointer moves cannot show a switch, since stacks may be adjacent, or be arrays in a
 * frame. So translated code notes each write to the stack pointer whose value is not derived from it or from the frame
 * pointer, and the next call, jump or return is examined. That transfer lands in an open run (see frames.h), as a
 * longjmp or a yield does; or it resumes a suspended fiber; or it begins a new fiber.
 *
 * A fiber's frames are pushed on top of the run that made the fiber, if that run is open, and otherwise on the thread's
 * own. So a generator's work is in the regions of the code that made and runs it, while fibers that switch directly to
 * one another share only the regions of their scheduler. */
#pragma once

#include "profgrind/transfers.h"

/* For the first transfer after `moved_from` was set. */
void stacks_follow_move(Transfer transfer);
/* The thread is at the transfer's target, and nothing is known of its stack. */
void stacks_begin_thread(Transfer transfer);
/* A signal is about to interrupt the thread, whose stack pointer is `sp`. */
void stacks_interrupt(Addr sp);
void stacks_begin_handler(Transfer transfer);
void stacks_end_handler(void);
/* Pops all frames. */
void stacks_end_thread(void);
bool is_on_own_stack(ThreadId thread, Addr sp);
