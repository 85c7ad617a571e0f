/* The functions that the tool must know by more than their regions: those that take locks, launch threads, or map
 * memory. */
#pragma once

#include "profgrind/exchange.h"
#include "symbols/object.h"

/* Each gives only the traits that a run with those settings asks for. */
unsigned traits_of_symbol(const PlanSettings *settings, const char *symbol);
unsigned traits_of_all_code(const PlanSettings *settings, const Object *object);
