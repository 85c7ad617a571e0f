/* profgrind: exact counts of instructions for every kind of region, from our own valgrind tool in cmd/profgrind/.
 *
 * planner.h turns the regions into the tool's. While the program runs, plan_file.h describes each object that it loads,
 * and reader.h reads the counts into the books. profgrind/exchange.h has the files that the two share. */
#pragma once

#include "engines/engine.h"

extern const Engine profgrind_engine;
