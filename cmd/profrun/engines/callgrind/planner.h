/* Chooses how each region is measured and when instrumentation begins, and refuses what cannot be exact. */
#pragma once

#include "engines/callgrind/plan.h"
#include "engines/engine.h"

/* `common->detail` gets the CallgrindPlan. */
bool callgrind_plan(const Job *job, Plan *common, Error *error);
/* Chooses `beginning`, and gives the reason. It is called again if vgdb turns out not to work. */
bool callgrind_choose_beginning(const Job *job, CallgrindPlan *plan, Error *error);
/* The command for plain callgrind that comes nearest to a job, even one that this engine would refuse. */
Strings callgrind_plain_command(const Job *job, const Valgrind *valgrind);
