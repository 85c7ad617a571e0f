/* What is known of a run so far, from its counts file. reader.h brings it up to date. */
#pragma once

#include "engines/profgrind/counts_file.h"
#include "engines/profgrind/rows.h"
#include "engines/test_order.h"

/* A call that gets a file of its own, and has not ended yet. */
typedef struct {
    AccountEntry account;
    uint32_t thread;
    Tally tally;
} OpenCall;

/* Costs of one region that cannot go into the books yet. */
typedef struct {
    size_t region;
    bool is_inherited; /* they count once the process has been waited for */
    Tally costs;       /* only if inherited */
    Tally held_now;    /* the heap's peak and what is unfreed, if the program ends here */
    Tally held;        /* the same for programs that have ended; only if inherited */
} Deferred;

typedef struct {
    int64_t pid;
    VECTOR(Deferred) deferred; /* kept across an exec */
    bool was_awaited;
    Definitions definitions; /* its arena also holds `calls` and `at_end` */
    AccountEntry account;    /* of the rows that come next */
    VECTOR(OpenCall) calls;
    VECTOR(NoticeEntry) at_end; /* notices that apply only if the program ends here */
    uint64_t obeyed;            /* the number of the last order that it has answered */
    bool is_running;            /* under the tool */
    bool is_guest;              /* a child that is followed only for the regions that started it; may outlive the run */
    bool only_forks;            /* it only forks for each test, and runs no more of the program itself */
    bool is_at_exec, is_started;
    bool may_hold_counts, has_finished; /* `has_finished` once every region has its count */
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
    double test_began; /* when a process was last given its filter, or a test named itself; or 0 */
    Table processes;   /* CountedProcess */
    int64_t dumps;
    bool begins_started; /* whether a new process counts from its start */
    bool has_started;    /* whether any process has ever started counting */
    bool has_failed;
    Error failure;
} CountsReader;
