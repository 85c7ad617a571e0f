/* Turns the call trees of XRay and uftrace into regions. The order of calls is: open, add the functions, run the
 * program, add the regions, add the trees. */
#pragma once

#include "engines/engine.h"
#include "engines/markers.h"
#include "engines/native/calltree.h"

typedef struct {
    const char *symbol; /* NULL if it has none */
    const Object *object;
    uint64_t address;
} TracedFunction;

/* Function 0 stands for code in no traced function. */
typedef struct {
    const Job *job;
    Markers markers;
    VECTOR(TracedFunction) functions;
    VECTOR(Roles) roles;
    TraceState start;
    Count call_overhead;
} Tracing;

/* `call_overhead` is about how many nanoseconds the engine adds to a call, besides reading the clock twice. */
bool tracing_open(Tracing *tracing, Execution *execution, ProfrunDriver driver, Count call_overhead, Error *error);
uint32_t tracing_add_function(Tracing *tracing, TracedFunction function);
/* Call after the run, before any tree is added. */
void tracing_add_regions(Tracing *tracing, const Plan *plan, Measurement *measurement);
bool tracing_add_trees(Tracing *tracing, const TraceTree *const *trees, size_t count, Measurement *measurement,
                       Error *error);
