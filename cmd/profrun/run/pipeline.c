#include "run/pipeline.h"

#include "base/files.h"
#include "launch/rank.h"
#include "run/cases.h"
#include "run/harness/batches.h"
#include "run/measure.h"
#include "run/runners/project.h"
#include "run/runners/runners.h"
#include "store/series.h"

/* Each rank derives its folder from its number, so ranks need no lock, and may run on different hosts. */
bool pipeline_place_rank(Arena *arena, const Profile *profile, RunOptions *options, Error *error)
{
    Rank rank = rank_from_environment(arena);
    if (rank.index < 0 || (rank.size == 1 && !options->folder))
        return true;
    if (!options->folder && !rank.job)
        return FAIL(error,
                    "this is rank %lld of a job, and the ranks need a folder in common; give them one with -o DIR",
                    (long long)rank.index);
    const char *job = options->folder
                          ? options->folder
                          : format(arena, "%s/job-%s", series_path(arena, profile), safe_file_name(arena, rank.job));
    options->folder = path_join(arena, job, format(arena, "rank-%lld", (long long)rank.index));
    options->rank = (Ordinal){true, rank.index, rank.size};
    options->shares_terminal = true;
    return true;
}

static bool run_regions(Arena *arena, const Profile *profile, const RunOptions *options, FinishedRun *finished,
                        Error *error)
{
    Cases cases;
    if (!cases_choose(arena, profile, options, &cases, error))
        return false;
    if (profile->cases.count)
        return cases_measure(arena, profile, cases, options, &finished->folder, &finished->interruption, error);
    Setup setup;
    Record record;
    bool ok = setup_resolve(arena, profile, NULL, options, &setup, error) && setup_plan(&setup, error) &&
              measure(&setup, options, &record, &finished->folder, error);
    setup_close(&setup);
    return ok;
}

bool pipeline_run(Arena *arena, const Profile *profile, const RunOptions *options, FinishedRun *finished, Error *error)
{
    Harness harness;
    *finished = (FinishedRun){0};
    const Runner *runner = runner_for(arena, profile, options);
    if (runner)
        return project_measure(arena, runner, profile, options, finished, error);
    bool ok = harness_open(arena, profile, options, &harness, error);
    if (ok && !harness.suite)
        ok = run_regions(arena, profile, options, finished, error);
    else if (ok && !harness.is_idle)
        ok = harness_measure(&harness, finished, error);
    else if (ok && !options->is_quiet)
        options->say("this program has nothing to run, so nothing is measured");
    harness_close(&harness);
    return ok;
}
