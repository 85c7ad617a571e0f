/* A tally is a region's costs, together with its number of calls and with flags that say how exact the figures are. A
 * sum of tallies keeps every flag that any of them has. */
#pragma once

#include "costs/costs.h"
#include "costs/routines.h"

/* Instructions that ran outside the thread that called the region. */
typedef struct {
    Count on_threads, in_programs; /* on other threads, and in child programs; both are in the totals */
    Count doubtful;                /* other threads may have run these for the region; not in the totals */
    Count spun;                    /* at most this many of the region's own were a busy wait; not stored */
} Elsewhere;

/* The figures of one dump, or the sum of many. A zeroed Tally is empty. */
typedef struct {
    Costs costs;
    Count calls;                 /* or UNKNOWN_CALLS */
    Count recursive_calls;       /* the calls made while the same function was already on the stack */
    Count in_copies[MAX_EVENTS]; /* what inlined copies add to the cost of the real calls */
    Elsewhere elsewhere;
    Routines routines;
    Name clock_reader;   /* a function that read the clock; or NULL */
    Count estimated;     /* how much of the first event's total was shared out by proportion */
    bool is_upper_bound; /* too few callers were recorded to tell whether a call was outermost */
    /* A function of the region ran with no call to it: as a signal handler, or since before counting began. */
    bool ran_uncalled;
    bool was_entered_midway; /* calls of one of the region's functions arrived at different lines */
    bool starts_program;     /* a child process called exec inside the region */
} Tally;

/* Adds `from` to `into`. tally_move also empties `from`. */
bool tally_add(Tally *into, const Tally *from, Error *error);
bool tally_move(Tally *into, Tally *from, Error *error);
/* Adds the tally of another process, and empties it. Two processes have their peaks at different times and in
 * different heaps, so only the higher one is kept, with its functions and lines. */
bool tally_join_process(Tally *into, Tally *from, Error *error);
void tally_release(Tally *tally);
