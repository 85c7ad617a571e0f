/* Turns a job's regions into the tool's.
 *
 * Most of the job's regions become one region of the tool's. A region with inlined copies gets a second one that has
 * only its real calls, since `calls` and the cost per call are based on real calls. If the profile has no regions, the
 * tool gets one for the whole program and one for each marker that may turn up. */
#pragma once

#include "engines/engine.h"
#include "engines/valgrind/counting.h"
#include "engines/valgrind/valgrind.h"
#include "profgrind/exchange.h"

typedef struct {
    const Target *target;
    PlanRegion planned; /* a named marker's index is filled in when the run starts */
    bool has_copies;    /* the target's member spans count */
    size_t real_calls;  /* the region that has its real calls: itself, or the next */
    bool is_of_real_calls;
} ToolRegion;

typedef struct {
    Valgrind valgrind;
    const char *tool;
    Counting counting;
    PlanSettings settings;
    Events events; /* as they are written */
    VECTOR(ToolRegion) regions;
} ProfgrindPlan;

/* `common->detail` gets the ProfgrindPlan. */
bool profgrind_plan(const Job *job, Plan *common, Error *error);
Strings profgrind_command(const Job *job, const ProfgrindPlan *plan, const char *workspace);
