/* Sees whether each region runs. In DHAT's file, one that allocated nothing looks like one that never ran.
 *
 * A probe is a breakpoint, set through vgdb on a region's code, and removed for good once the region has run. With
 * `within`, the probes on its members are set only while a call of that function is open. */
#pragma once

#include "engines/job.h"
#include "engines/valgrind/vgdb/mappings.h"

typedef enum {
    SEEN_NEVER,
    SEEN_SOMEWHERE, /* but its `within` function is called too often to tell whether it was under that */
    SEEN_RUNNING,
} Sighting;

typedef struct ProbedProcess ProbedProcess;

/* Set the first six, and then open it. */
typedef struct {
    const Job *job;
    const char *vgdb, *workspace;
    Log *log;
    LoadedObjects *loaded;
    int events; /* an epoll descriptor, which gets each connection */
    Arena arena;
    struct RegionProbes *regions;
    VECTOR(ProbedProcess *) processes;
    bool any_attached;
    const char *failure;
} Probes;

void probes_open(Probes *probes);
void probes_close(Probes *probes);

/* For a process that waits at its start. */
void probes_attach(Probes *probes, pid_t pid);
/* Answers the processes that have stopped. */
void probes_serve(Probes *probes);
/* Whether a process is one of the vgdbs, which is forgotten if it has been reaped. */
bool probes_have_relay(Probes *probes, pid_t pid, bool is_reaped);
Sighting probes_sighting(const Probes *probes, size_t region);
