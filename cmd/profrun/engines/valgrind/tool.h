/* What an engine does before, during and after a run, whichever of valgrind's tools it uses. */
#pragma once

#include "engines/engine.h"
#include "engines/valgrind/valgrind.h"

/* An Engine's `needs`. */
const char *tool_needs(Arena *arena, const Program *program);
/* Finds valgrind, and refuses a program or an option that cannot work with it. */
bool tool_plan(const Job *job, Valgrind *valgrind, Plan *plan, Error *error);
bool tool_follows_exec(const Job *job);
/* Whether a process is one of this run's valgrinds. */
bool tool_runs_in(pid_t pid, const char *workspace);
/* Fails if valgrind ended before the program began. `has_begun` is from the log, and `was_attached` is true if vgdb
 * was not to attach. */
bool tool_check_start(const Job *job, const Outcome *outcome, bool has_begun, bool was_attached, Error *error);
void tool_warn_of_exec(const Job *job, Measurement *measurement);
