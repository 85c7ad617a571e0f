/* What the engines share that run the program at its own speed: gprof, XRay and uftrace. */
#pragma once

#include "engines/calltree.h"
#include "engines/markers.h"

/* Refuses the keys that only callgrind can honour, and fills in what all their plans have in common. */
bool native_plan(const Job *job, const char *engine, const char *needs, Plan *plan, Error *error);
/* Warns of each of the user's libraries for which `is_seen` is false; with NULL, of them all. */
void native_warn_of_libraries(const Job *job, Plan *plan, bool (*is_seen)(const Object *library), const char *why);
/* Calls `check` on each function that a region names, until one fails. */
bool native_check_entries(const Job *job,
                          bool (*check)(const Job *job, const Region *region, const Entry *entry, Error *error),
                          Error *error);
/* Runs the command, and waits for the processes that run the program. */
bool native_launch(const Job *job, Strings command, Strings environment, Measurement *measurement, Error *error);

typedef struct {
    const char *symbol; /* NULL if it has none */
    const Object *object;
    uint64_t address;
} TracedFunction;

/* Turns call trees into regions. Function 0 stands for code in no traced function. */
typedef struct {
    const Job *job;
    Markers markers;
    VECTOR(TracedFunction) functions;
    VECTOR(TraceRoles) roles;
    TraceState start;
} Tracing;

bool tracing_open(Tracing *tracing, const Job *job, ProfrunDriver driver, Strings *environment, Error *error);
uint32_t tracing_add_function(Tracing *tracing, TracedFunction function);
/* Call after the run, before any tree is added. */
void tracing_add_regions(Tracing *tracing, const Plan *plan, Measurement *measurement);
bool tracing_add_trees(Tracing *tracing, const TraceTree *const *trees, size_t count, Measurement *measurement,
                       Error *error);
