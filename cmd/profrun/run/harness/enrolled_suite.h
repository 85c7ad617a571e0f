/* The driver of a C suite, such as cmocka. Such a suite can neither list nor filter its tests, so its program runs
 * once, unchanged. Each test is enrolled as it begins: the engine learns its name then. A single ListedTest represents
 * the whole run. */
#pragma once

#include "run/harness/harness_state.h"

extern const Driver enrolled_suite_driver;
