/* Follows the program from one of its stacks to another: into signal handlers, and between fibers.
 *
 * Distance cannot tell a switch, since stacks may be neighbours, or arrays in a frame. So translation marks each write
 * to the stack pointer that is not derived from it or from the frame pointer, and the next transfer is looked at. It
 * lands in a run that is open, as a longjmp or a yield does; or in a fiber that was suspended; or it begins a new
 * fiber.
 *
 * A fiber's frames are pushed on those of the run that made it, if that is open, and otherwise on the thread's own. So
 * a generator's work is in the regions of the code that made and runs it, while fibers that switch to one another as
 * equals share only the regions of their scheduler. */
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
