/* A gathering joins several runs, its members, into one: a profile's cases, a suite's tests, or a job's ranks and
 * shards. Add each member, and then commit. A member may be freed as soon as it has been added. */
#pragma once

#include "store/folder.h"
#include "store/stored_run.h"

typedef struct {
    Arena *arena;
    RunFolder *folder;
    Record record;
    Results sums;   /* the summed regions, which hold their costs until they are stored */
    Table names;    /* row N has the name of sums[N] */
    Table tests;    /* the names of the tests added so far */
    Table notes;    /* the members' run-wide caveats, by cause */
    int64_t summed; /* how many members were summed */
} Gathering;

Gathering gathering_begin(Arena *arena, RunFolder *folder, Record run_fields);
/* Adds a case, whose regions are renamed to "CASE/REGION". The case's folder must already be inside the gathering's
 * folder. `member` is NULL if the case left no record. */
void gathering_add_case(Gathering *gathering, CaseRecord listed, const Record *member);
/* Adds the member's regions unchanged. Their files are moved if the member is in the stage (see folder.h), and copied
 * otherwise. */
bool gathering_add_tests(Gathering *gathering, const StoredRun *member, Error *error);
/* Like gathering_add_tests, for a member in the stage. It also appends the member's logs to the gathering's. */
bool gathering_add_member(Gathering *gathering, const StoredRun *member, Error *error);
/* Sums each of the member's regions with the region of the same name. `rank` is the member's index. */
bool gathering_sum_member(Gathering *gathering, const StoredRun *member, int64_t rank, Error *error);
/* Adds the member's run-wide fields, such as its engine and its ending, and none of its regions. The functions above
 * all call this. */
void gathering_add_run_fields(Gathering *gathering, const Record *member);
/* For a member that left no record. `status` is as in a Task. */
void gathering_add_failure(Gathering *gathering, int status);

bool gathering_commit(Gathering *gathering, Error *error);
void gathering_release(Gathering *gathering);
