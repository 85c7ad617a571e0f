/* The method by which a job measures a region. It is known before the run, so a limit that it cannot serve is refused
 * then. */
#pragma once

#include "engines/engine.h"

/* Settles `inner` where the profile leaves it open. */
void choose_inner(const Engine *engine, const Program *program, Profile *profile);
Method method_of(const Job *job, const Engine *engine, const Events *events, const char *region);
