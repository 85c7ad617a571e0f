/* Handles the entries of the counts file that are about a suite's tests. If the job also measures functions, each
 * function gets a result for each test in which it runs, as it would for each case. */
#pragma once

#include "engines/profgrind/reading.h"

/* Answers a process that waits at `main` for its filter. */
bool tests_take_request(CountsReader *reader, CountedProcess *process, WantedTest wanted, Error *error);
bool tests_take_beginning(CountsReader *reader, CountedProcess *process, const TestEntry *entry, Error *error);
bool tests_take_end(CountsReader *reader, CountedProcess *process, unsigned reports, Error *error);
