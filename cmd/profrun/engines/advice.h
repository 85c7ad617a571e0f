/* Warnings that hold whichever engine runs. Each gives the cause and the remedy. */
#pragma once

#include "engines/job.h"
#include "engines/measurement.h"

void advise_before(const Job *job, Strings *warnings);
void advise_after(const Job *job, Measurement *measurement);
/* Why a region of functions may have measured nothing. */
const char *why_never_called(Arena *arena, const Target *target);
