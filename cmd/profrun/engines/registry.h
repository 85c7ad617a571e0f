/* The engines, and the checks and warnings that surround each of them. */
#pragma once

#include "engines/engine.h"

/* Ends with NULL. */
extern const Engine *const engines[];

const Engine *engine_find(Arena *arena, LocatedText name, Error *error);
bool engine_plan(const Engine *engine, const Job *job, Plan *plan, Error *error);
/* Release the measurement even if this fails. */
bool engine_run(const Engine *engine, Execution *execution, const Plan *plan, Measurement *measurement, Error *error);
