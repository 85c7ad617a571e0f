/* Measures a suite in rounds, a few batches at a time, and stores them as one run with a region for each test. Each
 * batch is planned and measured in a child of profrun's, as a case is. What the tests print is kept in the run's
 * suite.log, and shown if they fail. A test that fails does not stop the others. */
#pragma once

#include "run/harness/harness.h"
#include "run/pipeline_result.h"

#define SUITE_LOG "suite.log"

bool harness_measure(Harness *harness, FinishedRun *finished, Error *error);
