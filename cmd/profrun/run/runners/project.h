/* Runs all of a runner's tests as the runner would, in its order and with its locks, and stores them as one run. A
 * failed test does not stop the others, except those for which it is a fixture. */
#pragma once

#include "run/pipeline_result.h"
#include "run/runners/test_job.h"

/* Asks the runner for its tests, and makes their names unique. */
bool project_list(Arena *arena, const Runner *runner, const Profile *profile, const RunOptions *options,
                  RunnerListing *listing, Error *error);
bool project_measure(Arena *arena, const Runner *runner, const Profile *profile, const RunOptions *options,
                     FinishedRun *finished, Error *error);

typedef bool JobVisitor(TestJob *job, void *self, Error *error);
/* Opens the job of each test that would be measured, and runs none. */
bool project_visit(Arena *arena, const Runner *runner, const Profile *profile, const RunOptions *options,
                   JobVisitor *visit, void *self, Error *error);
