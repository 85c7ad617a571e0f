/* Follows the counts file: each process from its start to its end, and its rows into the books. The file has everything
 * in the order in which it happened, so nothing here depends on when it is read. */
#pragma once

#include "engines/profgrind/counts_file.h"
#include "engines/profgrind/rows.h"
#include "engines/test_order.h"

/* A call that gets a file of its own, until it has ended. */
typedef struct {
    AccountEntry account;
    uint32_t thread;
    Tally tally;
} OpenCall;

typedef struct {
    int64_t pid;
    Definitions definitions; /* its arena holds the rest too */
    AccountEntry account;    /* of the rows that come next */
    VECTOR(OpenCall) calls;
    VECTOR(NoticeEntry) at_end; /* what holds if the program ends here */
    uint64_t obeyed;            /* the last order */
    bool is_running;            /* under the tool */
    bool is_at_exec, is_started;
    bool may_hold_counts, has_finished; /* the second once every region has its count */
} CountedProcess;

typedef struct {
    const Job *job;
    const ProfgrindPlan *plan;
    PlanFile *plan_file;
    Markers *markers;
    Measurement *measurement;
    CountsFile file;
    Naming naming;
    Books books;
    TestOrder tests;
    Table processes; /* CountedProcess */
    int64_t dumps;
    bool begins_started; /* a new process does */
    bool has_started;    /* any process, at any time */
    bool has_failed;
    Error failure;
} CountsReader;

/* Close it even if this fails. */
bool counts_reader_open(CountsReader *reader, PlanFile *plan_file, Measurement *measurement, Error *error);
void counts_reader_close(CountsReader *reader);
/* Takes all that has been written. */
void counts_reader_follow(CountsReader *reader);
/* Markers get their names as the program reaches them, so this comes before any part is written. */
void counts_reader_update_names(CountsReader *reader);
/* Fills in the measurement's regions, once every process has ended. */
bool counts_reader_finish(CountsReader *reader, Error *error);
