/* From a plan to valgrind's command line. Functions are given by symbol, since callgrind runs with demangling off. */
#pragma once

#include "engines/callgrind/plan.h"
#include "engines/job.h"

/* With a NULL workspace, the command can be run without profrun. */
Strings callgrind_command(const Job *job, const CallgrindPlan *plan, const char *workspace);
