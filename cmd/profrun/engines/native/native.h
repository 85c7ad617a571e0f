/* The code shared by gprof, XRay and uftrace, the engines that run the program without valgrind. */
#pragma once

#include "engines/engine.h"

/* Refuses the keys that only callgrind can honour, and fills in what all their plans have in common. */
bool native_plan(const Job *job, const char *engine, const char *needs, Plan *plan, Error *error);
/* Warns of each of the user's libraries for which `is_seen` is false; with NULL, of them all. */
void native_warn_of_libraries(const Job *job, Plan *plan, bool (*is_seen)(const Object *library), const char *why);
/* Calls `check` on each function that a region names, until one fails. */
bool native_check_entries(const Job *job,
                          bool (*check)(const Job *job, const Region *region, const Entry *entry, Error *error),
                          Error *error);
/* Runs the command, and waits for the processes that run the program. */
bool native_launch(const Execution *execution, Strings command, Measurement *measurement, Error *error);
