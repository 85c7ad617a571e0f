/* Joins the runs of several processes into one: a profile's cases, a suite's tests, or a job's ranks and shards.
 * Add each member, and then commit. A member need not outlast the call that adds it. */
#pragma once

#include "store/folder.h"
#include "store/stored_run.h"

typedef struct {
    Arena *arena;
    RunFolder *folder;
    Record record;
    Results sums;   /* with their costs, until they are stored */
    Table names;    /* row N is that of sum N */
    Table tests;    /* their names */
    Table notes;    /* the members' own, by cause */
    int64_t shares; /* how many members were summed */
} Gathering;

Gathering gathering_begin(Arena *arena, RunFolder *folder, Record heading);
/* Its regions become "CASE/REGION". Its folder must be in the gathering's already. `member` is NULL if it left no
 * record. */
void gathering_add_case(Gathering *gathering, CaseRecord listed, const Record *member);
/* Its regions stay as they are. Their files are moved from a member in the gathering's stage, and copied from any
 * other. */
bool gathering_add_tests(Gathering *gathering, const StoredRun *member, Error *error);
/* The same for a member in the stage, whose logs are added to the gathering's. */
bool gathering_add_member(Gathering *gathering, const StoredRun *member, Error *error);
/* Its regions are added to those of the same name. `rank` is its place among the members. */
bool gathering_add_share(Gathering *gathering, const StoredRun *member, int64_t rank, Error *error);
/* Adds only what a member says of its run, which all of the above do too. */
void gathering_add_heading(Gathering *gathering, const Record *member);
/* For a member that left no record. `status` is as in a Task. */
void gathering_add_failure(Gathering *gathering, int status);

bool gathering_commit(Gathering *gathering, Error *error);
void gathering_release(Gathering *gathering);
