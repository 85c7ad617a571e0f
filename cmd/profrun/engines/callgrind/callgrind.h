/* callgrind: exact counts of instructions, and of simulated events, for every kind of region.
 *
 * planner.h decides how to measure. While the program runs, switching/ turns instrumentation on and off through
 * vgdb, collecting/ takes each dump that callgrind writes, and splitting/ divides a dump into regions. */
#pragma once

#include "engines/engine.h"

extern const Engine callgrind_engine;
