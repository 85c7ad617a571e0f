/* ctest, which lists its tests with all their properties. */
#pragma once

#include "run/runners/runner.h"

extern const Runner ctest_runner;
