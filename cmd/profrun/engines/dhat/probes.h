/* Sees whether each region runs. In DHAT's file, a region that allocated nothing looks like one that never ran.
 *
 * A probe is a breakpoint, set through vgdb on a region's code, and removed for good once the region has run. With
 * `within`, the probes on its members are set only while a call of that function is open. */
#pragma once

#include "engines/job.h"
#include "engines/valgrind/vgdb/mappings.h"
#include "engines/valgrind/vgdb/supervisor.h"

typedef enum {
    SEEN_NEVER,
    SEEN_SOMEWHERE, /* it ran, but its `within` function is called too often to tell whether it ran under that */
    SEEN_RUNNING,
} Sighting;

/* Set the first three fields, and then call probes_open. */
typedef struct {
    const Job *job;
    LoadedObjects *loaded;
    bool can_see; /* there is a usable vgdb */
    Arena arena;
    struct RegionProbes *regions;
} Probes;

void probes_open(Probes *probes);
void probes_close(Probes *probes);
/* For the supervisor, whose `self` is the Probes. */
extern const Handlers probe_handlers;
Sighting probes_sighting(const Probes *probes, size_t region);
