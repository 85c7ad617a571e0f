/* CMake's gtest_discover_tests makes a ctest command for each test of a program. Commands that differ only in their
 * filter are joined into one, so that the program starts once. Each region keeps the name that it would have had. */
#pragma once

#include "run/runners/runner.h"

void join_discovered(Arena *arena, RunnerListing *listing);
