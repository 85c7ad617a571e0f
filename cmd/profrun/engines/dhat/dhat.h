/* DHAT, valgrind's heap profiler: what each region allocates.
 *
 * DHAT writes one file for each process, with the allocations of each call stack. processes.h follows the log to learn
 * which files there are, and probes.h sees which regions run. Afterwards output.h reads each file, places.h and
 * hidden_calls.h turn its addresses into whole stacks, and regions.h charges those. */
#pragma once

#include "engines/engine.h"

extern const Engine dhat_engine;
