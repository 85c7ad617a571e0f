/* A region that reads the clock may do other work in each run. */
#pragma once

#include "costs/tally.h"

/* Returns the function that reads the clock, skipping the wrappers of libc and of the standard library; or NULL. */
Name find_clock_reader(const Tally *tally);
