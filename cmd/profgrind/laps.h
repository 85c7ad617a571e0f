/* Finds one steady iteration of a benchmark's loop, although the loop calls nothing that marks an iteration.
 *
 * The loop is made to run a few more iterations than its warm-up. Blocks are ranked by when they first ran. Of the
 * blocks that the frame runs more than once, the earliest is the loop's head, since an inner loop starts later. A lap
 * lasts from one return to the head until the next, so it is one whole iteration, wherever the compiler has put the
 * loop's condition. The first lap after the warm-up is the one that counts.
 *
 * A compiler may peel the first iterations, and the peeled code may have loops of its own. So a block replaces the head
 * if it first ran after the last return to the head, and then repeats before the head does. A block that runs more
 * often than there are iterations cannot be the head. If no head is found, the test reports LACKS_LAP and profrun
 * measures it in another way. */
#pragma once

#include "profgrind/frames.h"

/* A translated block of a function that may hold a benchmark's loop. */
typedef struct LapBlock {
    Function *function;
    Addr start, end;
    UWord is_ignored;               /* translated code does not report it */
    UWord rank;                     /* by when its earliest instruction first ran; 0 if it has not run */
    struct LapBlock *first_of_rank; /* the first block of the same rank, which counts `returns` for all */
    UWord returns;
} LapBlock;

/* Raises the number of iterations to the plan's, but only if it is 1. Called at the entry of a function with
 * TAKES_ITERATIONS or HOLDS_ITERATIONS. */
void laps_raise_iterations(UInt habits);
/* The running thread is about to enter the loop, in that function. */
void laps_begin(Function *function);
bool laps_are_of(const Function *function);
/* Returns whether the lap that counts has just begun. The caller must then drop any earlier counts, which came from a
 * loop that was mistaken for the benchmark's. */
bool laps_on_block(LapBlock *block);
bool laps_are_counting(void);
/* Whether exactly one iteration has counted. */
bool laps_hold(void);
void laps_end(void);
