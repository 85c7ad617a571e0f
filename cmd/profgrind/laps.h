/* Finds a benchmark's steady iteration, though its loop calls nothing that marks one.
 *
 * The loop is given two more iterations than its warm-up. Of all the code that its frame runs a second time, the
 * loop's head is what ran first: an inner loop lies later. A lap lasts from one return to that head until the next, so
 * it is one whole iteration, wherever the compiler has put the test. The lap after the warm-up counts. If the head is
 * not met once for each iteration, as in a loop that is unrolled, no lap holds, and profrun warms up in another way. */
#pragma once

#include "profgrind/frames.h"

/* Some instructions of a function that may hold such a loop. */
typedef struct {
    Function *function;
    Addr start, end;
    UWord rank; /* by when its earliest instruction first ran; 0 if it has not run */
} LapBlock;

/* Translated code calls laps_on_block only for a block whose rank is below this. */
extern UWord laps_watched_ranks;

/* At the entry of a function with TAKES_ITERATIONS or HOLDS_ITERATIONS. Only a single iteration is raised. */
void laps_raise_iterations(UInt habits);
/* The running thread is about to enter the loop, in that function. */
void laps_begin(Function *function);
bool laps_are_of(const Function *function);
/* Returns whether the lap that counts has just begun. What an inner loop's lap has counted must then go. */
bool laps_on_block(LapBlock *block);
bool laps_are_counting(void);
/* Whether exactly one iteration has counted. */
bool laps_hold(void);
void laps_end(void);
