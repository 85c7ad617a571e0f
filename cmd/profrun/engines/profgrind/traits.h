/* Recognises the functions that the tool must know whatever the regions are: those that take locks, launch threads, map
 * memory or exit. profgrind/exchange.h lists these traits. */
#pragma once

#include "profgrind/exchange.h"
#include "symbols/object.h"

/* Each gives only the traits that a run with those settings asks for. */
unsigned traits_of_symbol(const PlanSettings *settings, const char *symbol);
unsigned traits_of_all_code(const PlanSettings *settings, const Object *object);
