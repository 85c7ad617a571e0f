/* Turns callgrind's dumps into regions, one dump at a time, while the program runs.
 *
 * A dump belongs to a lane: a process, or one thread of it. What ended a lane's last dump says which
 * windows and markers are open during its next. Costs wait in `pending` until a labelled dump takes
 * them, or a zeroing drops them. */
#pragma once

#include "costs/reader.h"
#include "engines/callgrind/method.h"
#include "engines/markers.h"

/* A function of the region that callgrind has dumped before, and not yet after. */
typedef struct {
    Name symbol;  /* NULL if it may be any */
    bool is_call; /* of the region; with `within` or `exclude`, only the dumps that follow can tell */
} Visit;
typedef VECTOR(Visit) Visits;

static inline bool cut_visits_are_calls(const Cut *cut)
{
    return !cut->target->within.count && !cut->target->exclude.count;
}

/* One region, on one lane. */
typedef struct {
    Visits visits;
    bool is_window_open;
    bool is_inherited; /* the window was opened in a parent */
    Tally call;        /* the call in progress, if calls are counted; or several that no dump keeps apart */
    /* Calls get their numbers when they end, or else at a fork, so that the child's part goes with the parent's. */
    Count first_number, last_number, numbered_calls;
    Tally pending, kept;
} Account;

typedef struct {
    Arena arena;
    pid_t pid;
    int64_t thread;
    uint64_t markers;
    bool has_forked;
    Account *accounts;
} Lane;

typedef struct {
    Count number, cost;
} CallCost;

/* One region, over the whole run. */
typedef struct {
    const Cut *cut;
    const char *name;    /* NULL for a marker that has not appeared */
    int marker;          /* -1 if it is none */
    Tally pending, kept; /* from lanes that have ended */
    Count calls_seen;
    bool has_forked; /* in a call, which may then go on in a child after the region has its count */
    VECTOR(CallCost) call_costs;
} Ledger;

typedef struct {
    const Job *job;
    Method *method;
    Markers *markers;
    Measurement *measurement;
    Arena arena;
    VECTOR(Ledger) ledgers;
    VECTOR(Lane) lanes;
    Table inheritances;
    int64_t dumps, unlabelled_dumps;
    bool markers_appeared;
} Collector;

typedef enum { DUMP_OTHER, DUMP_AT_EXEC, DUMP_AT_END } DumpKind;

void collector_init(Collector *collector, const Job *job, Method *method, Markers *markers, Measurement *measurement);
void collector_release(Collector *collector);
/* `is_replay` says that the dump holds only what a replay made up. */
bool collector_take(Collector *collector, pid_t pid, const char *path, bool is_replay, DumpKind *kind, Error *error);
bool collector_has_open_window(const Collector *collector, pid_t pid);
/* Whether every region has all the calls that it wants. */
bool collector_is_satisfied(const Collector *collector);

/* From lanes.c: finds the dump's lane, or makes it with what it inherits. */
Lane *lane_for(Collector *collector, pid_t pid, const Header *header);
/* Records what is open in a process for a child that may be forked before its next dump. */
void lanes_bequeath(Collector *collector, pid_t pid, const Header *header);
/* The monitor command for a child's first dump, given the symbols that are open on its thread. */
const char *lanes_birth_command(Arena *arena, const Method *method, Strings open);
/* If that is the dump's trigger, drops the visits that were made by the parent's other threads. */
void lane_follow_birth(const Collector *collector, Lane *lane, const char *trigger);
void lanes_init(Collector *collector);

/* From accounts.c. A pid of 0 means every process, and a thread of -1 every thread. */
void accounts_number_calls(Ledger *ledger, Account *account);
bool accounts_end_call(Collector *collector, Ledger *ledger, Account *account, Error *error);
/* `files` gets the paths, and may be NULL. */
bool accounts_label(Collector *collector, pid_t pid, int64_t thread, const char *label, Strings *files, Error *error);
void accounts_zero(Collector *collector, pid_t pid, int64_t thread);
/* Closes what is open in a process, at exec or at its end. */
bool accounts_close_windows(Collector *collector, pid_t pid, Error *error);
bool accounts_end_process(Collector *collector, pid_t pid, Error *error);
/* Fills in the measurement's regions. */
bool accounts_finish(Collector *collector, Error *error);
