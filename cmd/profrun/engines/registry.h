/* The engines, and the checks and warnings that surround each of them. */
#pragma once

#include "engines/engine.h"

/* Ends with NULL. */
extern const Engine *const engines[];

#define AUTOMATIC_ENGINE "auto"

bool engine_check_name(Arena *arena, LocatedText name, Error *error);
/* Returns the engine that the profile names. For "auto" that is profgrind if it can do the job; otherwise DHAT for the
 * heap, and callgrind for the rest. `note` gets a message if profgrind could do the job but is not available, and NULL
 * otherwise. */
const Engine *engine_choose(Arena *arena, const Profile *profile, const Program *program, const char **note,
                            Error *error);
bool engine_plan(const Engine *engine, const Job *job, Plan *plan, Error *error);
/* A command that can be run without profrun, for --dry-run. */
Strings engine_command(const Engine *engine, const Job *job, const Plan *plan);
/* Release the measurement even if this fails. */
bool engine_run(const Engine *engine, Execution *execution, const Plan *plan, Measurement *measurement, Error *error);
