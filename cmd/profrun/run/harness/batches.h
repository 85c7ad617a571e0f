/* Measures a suite, and stores it as one run with a region for each test. The tests run in batches (see
 * harness_state.h), a few batches at a time; those that must run again do so in a later round. Each batch is planned
 * and measured in a child process, as a case is. What the tests print is kept in the run's suite.log, and shown if they
 * fail. A test that fails does not stop the others. */
#pragma once

#include "run/harness/harness.h"
#include "run/pipeline_result.h"

#define SUITE_LOG "suite.log"

bool harness_measure(Harness *harness, FinishedRun *finished, Error *error);
