/* A tracee is one process under valgrind to which profrun is attached, from its start or fork until its exec or end.
 * Tracees holds what all of them share. Unless they say otherwise, the functions need the tracee to be stopped, and
 * leave it so. */
#pragma once

#include "engines/callgrind/collecting/collector.h"
#include "engines/valgrind/vgdb/stack.h"
#include "engines/valgrind/vgdb/supervisor.h"

typedef VECTOR(uint64_t) Addresses;

/* A function, with its address in the process. */
typedef struct {
    uint64_t address;
    const Entry *entry;
} MappedEntry;
typedef VECTOR(MappedEntry) MappedEntries;

/* A client request, which may be the one that starts instrumentation. */
typedef struct {
    uint64_t address;
    int64_t needless_hits;
} RequestSite;
typedef VECTOR(RequestSite) RequestSites;

typedef struct {
    bool has_asked;  /* profrun has asked the process to stop */
    double due;      /* of the next request, on clock_now's clock */
    double patience; /* how long to wait for a stop before asking again */
} EarlyStop;

typedef struct {
    Remote remote;
    Unwinder unwinder;
    Stop stop; /* the last */
    int signal_to_deliver;
    bool is_on;    /* instrumentation, as far as profrun has switched it */
    bool is_armed; /* instrumentation is off, and late start's breakpoints will switch it on */
    bool is_done;  /* instrumentation is off for good, since every region has its count */
    bool took_signal, stops_at_signals;
    uint64_t loader_hook;
    MappedEntries start_breakpoints; /* includes the loader's hook, which has no entry */
    RequestSites request_sites;
    VECTOR(struct Replay *) replays;
    const char *chosen_start; /* where the user had instrumentation begin; NULL if no region can be open there */
    EarlyStop early_stop;
} Tracee;

typedef struct {
    const Job *job;
    const CallgrindPlan *plan;
    Measurement *measurement;
    Collector *collector;
    Supervisor supervisor;
    int timer;               /* a timerfd that the supervisor watches */
    int64_t expected_starts; /* by client request: seen at a breakpoint, but not yet in the log */
    bool any_took_signal;
    bool begins_on;   /* new tracees begin with instrumentation on, after `profrun ctl start` */
    bool is_finished; /* every region has its count */
} Tracees;

static inline Tracee *tracee_of(Remote *remote)
{
    return (Tracee *)remote;
}

bool tracee_is_instrumenting(Tracee *tracee);
void tracee_switch(Tracees *tracees, Tracee *tracee, bool on);
void tracee_dump(Tracees *tracees, Tracee *tracee);

/* These read the answer to callgrind's `status internal`. A figure that is missing is 0. */
int64_t status_figure(const char *status, const char *name);
/* The symbols on callgrind's stack for a thread, by valgrind's number. Unlike the real stack, it
 * keeps the functions that made a tail call. */
Strings status_functions(Arena *arena, const char *status, int64_t thread);

Stack tracee_stack(Arena *arena, const Tracees *tracees, Tracee *tracee, uint64_t thread);
/* callgrind fails an assertion if instrumentation is switched while a signal handler runs. */
bool tracee_is_in_handler(const Tracees *tracees, Tracee *tracee);

/* The advice to give when instrumentation could not begin cleanly in mid-run. */
const char *tracees_start_remedy(const Tracees *tracees);
