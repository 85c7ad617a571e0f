/* Keeps each region's costs from the moment that they are known to be its own until the end of the run, and writes the
 * files of its parts: calls, labelled dumps, threads and processes. A thread has two accounts for each region:
 *
 *   pending  What was measured since the last labelled dump. A zeroing drops it.
 *   kept     What a labelled dump has written to a file. Nothing drops it.
 *
 * When a process ends, its threads' accounts join those of the region. At the end of the run, those two are the result.
 * Each move empties its source, so nothing counts twice. */
#pragma once

#include "engines/execution.h"
#include "engines/measurement.h"

/* In place of a thread's number. A pid of 0 means every process. */
enum { EVERY_THREAD = -1 };

typedef struct {
    Tally pending, kept;
} Accounts;

typedef struct {
    Count number, cost;
} CallCost;

typedef struct {
    const char *name; /* NULL while its parts get no files */
    /* The region spans a stretch of time and not a call. So its costs also list callers that were open meanwhile, but
     * ran nothing. */
    bool is_timed;
    Accounts ended; /* from processes that have ended */
    Tally held;     /* the heap's peak and unfreed bytes, which belong to no single part */
    VECTOR(CallCost) call_costs;
} RegionBook;

typedef struct {
    pid_t pid;
    int64_t number;     /* valgrind's; or 0 for a whole process */
    Accounts *accounts; /* for each region */
    Arena arena;
} ThreadBook;

/* Set the fields above `arena`, and add all regions before any costs. */
typedef struct {
    const Execution *execution;
    const Measurement *measurement;
    void (*tidy)(Costs *costs);     /* the engine's clean-up of costs before they are written */
    bool has_exact_calls;           /* every call that is counted led into its region, or was made there */
    Events events, events_of_parts; /* the events to write, in order; empty to write all of them */
    Arena arena;
    VECTOR(RegionBook) regions;
    VECTOR(ThreadBook) threads;
    int64_t unlabelled_dumps;
} Books;

void books_release(Books *books);
Tally *books_pending(Books *books, size_t region, pid_t pid, int64_t thread);
/* Writes one call's file, and records its cost. The tally is tidied in place, and still belongs to the caller. */
bool books_store_call(Books *books, size_t region, Count number, Tally *call, Error *error);
/* Makes a labelled dump: writes the pending costs to files, and keeps them. With no label, the dumps are numbered.
 * `files` gets the paths, and may be NULL. */
bool books_label(Books *books, pid_t pid, int64_t thread, const char *label, Strings *files, Error *error);
void books_zero(Books *books, pid_t pid, int64_t thread);
bool books_end_process(Books *books, pid_t pid, Error *error);
/* Moves all that the region has, in any process, to `measured`. */
bool books_close_region(Books *books, size_t region, Result *measured, Error *error);

static inline bool tally_has_cost(const Tally *tally)
{
    return tally->costs.functions.count > 0 && counts_any(tally->costs.totals, tally->costs.events.count);
}
