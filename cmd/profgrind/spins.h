/* Distinguishes a thread that spins, waiting for another thread to change some memory, from one that computes.
 *
 * No system call shows the difference, so the tool runs an experiment. While the thread has the processor to itself,
 * the tool notes which blocks run in its innermost frame that stays open. The other threads then have a turn. If the
 * thread leaves those blocks as soon as it runs again, it was waiting for them. */
#pragma once

#include "profgrind/frames.h"

void spins_init(void);
/* These are the steps of one experiment, in order. It may be abandoned after any step. */
void spins_begin(void);
void spins_choose_frame(void);
void spins_note_blocks(void);
/* `others` is how many instructions other threads have run meanwhile. Returns whether the outcome is now awaited; the
 * thread must then run only a few blocks. */
bool spins_resume(Long others);

/* Instructions since the turn in which a loop began. */
typedef struct {
    Long own, others;
} Spin;

/* All 0 if the thread did not spin, or no outcome is awaited. */
Spin spins_outcome(const Thread *thread);
