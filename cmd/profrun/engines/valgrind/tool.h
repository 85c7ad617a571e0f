/* What an engine does before, during and after a run, whichever of valgrind's tools it uses. */
#pragma once

#include "engines/engine.h"
#include "engines/valgrind/valgrind.h"
#include "engines/valgrind/vgdb/supervisor.h"

/* An Engine's `needs`. */
const char *tool_needs(Arena *arena, const Program *program);
/* Finds valgrind, and refuses a program or an option that cannot work with it. */
bool tool_plan(const Job *job, Valgrind *valgrind, Plan *plan, Error *error);
bool tool_follows_exec(const Job *job);
/* Fails if valgrind ended before the program began. `has_begun` is from the log, and `was_attached` is also true if the
 * run does not use vgdb. */
bool tool_check_start(const Job *job, const Outcome *outcome, bool has_begun, bool was_attached, Error *error);
void tool_warn_of_exec(const Job *job, Measurement *measurement);
/* A supervisor for this execution, not yet open. `handlers` is NULL for a tool whose processes never wait to be
 * attached. */
Supervisor tool_supervisor(const Execution *execution, const Valgrind *valgrind, Log *log, const Handlers *handlers,
                           void *self);
/* For a Watcher. */
ProcessRole tool_role_of(Supervisor *supervisor, pid_t pid);
