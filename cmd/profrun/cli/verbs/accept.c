#include "cli/verbs/accept.h"

#include "cli/console.h"
#include "cli/profile_options.h"
#include "cli/run_operand.h"
#include "gate/health.h"
#include "store/baseline.h"
#include "store/baseline_writer.h"
#include "store/series.h"

static bool check_run(Arena *arena, const StoredRun *run, Error *error)
{
    const char *failure = describe_failure(arena, &run->record);
    if (run->is_bare)
        return FAIL(error, "%s is a file; a baseline is made of a run folder", run->path);
    if (record_is_one_rank(&run->record))
        return FAIL(error, "%s is one rank of a job; accept the result of `profrun merge`", run->path);
    return !failure || FAIL(error, "%s cannot be a baseline: %s", run->path, failure);
}

/* If no run is named, uses the latest run of the profile that -p names, or else of the baseline's profile. */
static const char *choose_run(Arena *arena, const Arguments *arguments, Profile profile, Error *error)
{
    StoredRun baseline;
    Error ignored;
    if (operand(arguments, 1))
        return operand(arguments, 1);
    if (option_given(arguments, OPTION_PROFILE) || !baseline_open(arena, operand(arguments, 0), &baseline, &ignored) ||
        !baseline.record.profile)
        return latest_run(arena, arguments, error);
    profile.name = baseline.record.profile;
    return series_find_latest(arena, series_path(arena, &profile), true, error);
}

static int run(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    StoredRun stored;
    Error error;
    const char *chosen;
    if (!expect_operands(arguments, 1, 2, &error) || !profile_from_option(arena, arguments, &profile, &error) ||
        !(chosen = choose_run(arena, arguments, profile, &error)) ||
        !open_run(arena, arguments, chosen, &stored, &error) || !check_run(arena, &stored, &error) ||
        !outlines_load(&stored, NULL, &error))
        return complain(&error);
    if (!option_given(arguments, OPTION_PROFILE) && stored.record.profile)
        profile.name = stored.record.profile;
    const char *path = baseline_path(arena, &profile, operand(arguments, 0));
    if (!baseline_check_replaceable(path, &error) || !baseline_save(path, &stored, &error))
        return complain(&error);
    if (!option_given(arguments, OPTION_QUIET))
        say(format(arena, "saved %s of %s in the baseline %s",
                   counted(arena, (int64_t)stored.record.regions.count, "region"), stored.path, path));
    return 0;
}

const Verb accept_verb = {
    .name = "accept",
    .usage = "BASELINE [RUN]",
    .summary = "make a finished run the baseline",
    .examples = "profrun accept perf.json\n"
                "profrun accept -r parse perf.json run",
    .options = OPTIONS(OPTION_PROFILE, OPTION_REGION, OPTION_QUIET),
    .run = run,
};
