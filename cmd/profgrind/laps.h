/* Finds a benchmark's steady iteration, though its loop calls nothing that marks one.
 *
 * The loop is given a few more iterations than its warm-up. Of all the code that its frame runs again, the loop's head
 * is what ran first, since an inner loop lies later. A lap lasts from one return to that head until the next, so it is
 * one whole iteration, wherever the compiler has put the test. The lap after the warm-up counts.
 *
 * A compiler may give the first iterations code of their own, with loops in it. So a head gives way to code that has
 * first run after it, and is run again before it. If no head is met at most once for each iteration, no lap holds, and
 * profrun tries another way. */
#pragma once

#include "profgrind/frames.h"

/* Some instructions of a function that may hold such a loop. */
typedef struct LapBlock {
    Function *function;
    Addr start, end;
    UWord is_ignored;      /* translated code does not report it */
    UWord rank;            /* by when its earliest instruction first ran; 0 if it has not run */
    struct LapBlock *mark; /* the first with that rank, which counts the returns for all */
    UWord returns;
} LapBlock;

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
