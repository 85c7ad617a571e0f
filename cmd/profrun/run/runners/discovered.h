/* CMake's gtest_discover_tests makes a command of each test of a program. Those that differ only in their filter become
 * one again, so that the program starts once. Each region keeps the name that it would have had. */
#pragma once

#include "run/runners/runner.h"

void join_discovered(Arena *arena, RunnerListing *listing);
