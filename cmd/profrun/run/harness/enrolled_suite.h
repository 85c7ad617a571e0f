/* The driver of a C suite, such as cmocka. It has no listing and no filter, so its program runs once, as it is, and
 * each test gets its name as it begins. One listed test stands for that run. */
#pragma once

#include "run/harness/harness_state.h"

extern const Driver enrolled_suite_driver;
