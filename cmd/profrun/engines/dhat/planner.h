/* What DHAT can measure, and its command line. */
#pragma once

#include "engines/engine.h"
#include "engines/valgrind/valgrind.h"

typedef struct {
    Valgrind valgrind; /* with no vgdb if nothing needs probes, or they cannot be set */
    bool follows_exec;
} DhatPlan;

const char *dhat_needs(Arena *arena, const Program *program);
bool dhat_plan(const Job *job, Plan *plan, Error *error);
/* With a NULL workspace, the command can be run without profrun. */
Strings dhat_command(const Job *job, const DhatPlan *plan, const char *workspace);
