/* A region's costs together with its calls, and with how exact they are. Adding tallies never loses a doubt. */
#pragma once

#include "costs/costs.h"
#include "costs/routines.h"

/* Instructions that ran away from the thread that made a call. */
typedef struct {
    Count on_threads, in_programs; /* these are in the totals */
    Count doubtful;                /* other threads may have run these for it; they are not */
    Count spun;                    /* at most so many of its own only waited for them; this is not stored */
} Elsewhere;

/* Of one dump, or summed over many. A zeroed Tally is empty. */
typedef struct {
    Costs costs;
    Count calls;                 /* or UNKNOWN_CALLS */
    Count recursive_calls;       /* those of them that were made while the same function ran further up */
    Count in_copies[MAX_EVENTS]; /* what inlined copies add to the cost of those calls */
    Elsewhere elsewhere;
    Routines routines;
    Name clock_reader;       /* a function that read the clock; or NULL */
    Count estimated;         /* of the first event, shared out by proportion */
    bool is_upper_bound;     /* a chain was too short to tell whether a call was an outermost one */
    bool ran_uncalled;       /* a member ran with no call to it: as a signal handler, or since before the start */
    bool was_entered_midway; /* calls of one member arrived at different lines */
    bool starts_program;     /* a child reached exec inside it */
} Tally;

/* Adds `from` to `into`. tally_move also empties `from`. */
bool tally_add(Tally *into, const Tally *from, Error *error);
bool tally_move(Tally *into, Tally *from, Error *error);
/* Adds the tally of another process, and empties it. Two processes have their peaks at different times and in
 * different heaps, so only the higher one is kept, with its functions and lines. */
bool tally_join_process(Tally *into, Tally *from, Error *error);
void tally_release(Tally *tally);
