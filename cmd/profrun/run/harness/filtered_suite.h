/* The driver of a suite that lists its tests, and whose filter chooses among them. */
#pragma once

#include "run/harness/harness_state.h"

extern const Driver filtered_suite_driver;
