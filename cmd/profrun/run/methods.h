/* The method by which a job measures a region. It is known before the run, so a limit that the method cannot check is
 * refused before the program starts. */
#pragma once

#include "engines/engine.h"

/* Chooses a value for `inner` if the profile does not set it. */
void choose_inner(const Engine *engine, const Program *program, Profile *profile);
Method method_of(const Job *job, const Engine *engine, const Events *events, const char *region);
