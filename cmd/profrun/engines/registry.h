/* The engines, and the checks and warnings that surround each of them. */
#pragma once

#include "engines/engine.h"

/* Ends with NULL. */
extern const Engine *const engines[];

#define AUTOMATIC_ENGINE "auto"

bool engine_check_name(Arena *arena, LocatedText name, Error *error);
/* The one that the profile names; or for "auto", profgrind where it can do the job, and otherwise callgrind, or for the
 * heap DHAT. `note` is set to a message where the user could have profgrind and does not, and to NULL otherwise. */
const Engine *engine_choose(Arena *arena, const Profile *profile, const Program *program, const char **note,
                            Error *error);
bool engine_plan(const Engine *engine, const Job *job, Plan *plan, Error *error);
/* One that runs as it stands. */
Strings engine_command(const Engine *engine, const Job *job, const Plan *plan);
/* Release the measurement even if this fails. */
bool engine_run(const Engine *engine, Execution *execution, const Plan *plan, Measurement *measurement, Error *error);
