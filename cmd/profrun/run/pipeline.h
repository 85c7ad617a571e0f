/* From a profile to a stored run. Start here to follow `profrun run`:
 *
 *   setup.h    finds the program, resolves the profile's names in it, and has the engine plan the job
 *   measure.h  executes that in a workspace, and stores the regions and the record in a run folder
 *   cases.h    does both for each case, in a pool of processes
 *   harness/   does the same for each test of a suite
 *   runners/   asks ctest, meson or cargo for a project's tests, and does that for each
 *   against/   builds another commit, and runs this pipeline there
 *
 * The pipeline judges nothing. Whether the run went well is for gate/ to say, from what was stored. */
#pragma once

#include "run/pipeline_result.h"
#include "run/run_options.h"

/* If this process is a rank of an MPI or Slurm job, sets the options' rank, and gives it a folder of its own. */
bool pipeline_place_rank(Arena *arena, const Profile *profile, RunOptions *options, Error *error);

/* True if the run is stored, however the program ended. */
bool pipeline_run(Arena *arena, const Profile *profile, const RunOptions *options, FinishedRun *finished, Error *error);
