#include "cli/verbs/run.h"

#include "cli/conclusion.h"
#include "cli/console.h"
#include "cli/job_options.h"
#include "cli/profile_options.h"
#include "gate/verdict.h"
#include "run/cases.h"
#include "run/pipeline.h"
#include "run/setup.h"

static bool print_command(Arena *arena, const Profile *profile, const Case *chosen, const RunOptions *asked,
                          Error *error)
{
    Setup setup;
    bool ok = setup_resolve(arena, profile, chosen, asked, &setup, error) && setup_plan(&setup, error);
    if (ok) {
        puts(shell_words(arena, setup.plan.command));
        if (!asked->is_quiet)
            say(format(arena, "measured by %s", setup.plan.description));
        warn_of_each(setup_warnings(&setup));
    }
    setup_close(&setup);
    return ok;
}

static bool dry_run(Arena *arena, const Profile *profile, const RunOptions *asked, Error *error)
{
    Cases cases;
    if (!cases_choose(arena, profile, asked, &cases, error))
        return false;
    EACH (chosen, cases)
        if (!print_command(arena, profile, *chosen, asked, error))
            return false;
    return profile->cases.count || print_command(arena, profile, NULL, asked, error);
}

static bool check_rank(const Arguments *arguments, Ordinal rank, Error *error)
{
    return !rank.is_set || rank.size == 1 || !option_given(arguments, OPTION_SAVE_BASELINE) ||
           FAIL(error, "one rank cannot save a baseline; give --save-baseline to `profrun merge`");
}

static int run(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    Page page;
    RunOptions asked;
    Error error;
    if (!page_open(arguments, stderr, &page, &error) || !profile_from_arguments(arena, arguments, &profile, &error) ||
        !run_options_from(arena, arguments, &profile, &asked, &error))
        return complain(&error);
    if (option_given(arguments, OPTION_DRY_RUN))
        return dry_run(arena, &profile, &asked, &error) ? 0 : complain(&error);

    Gate gate;
    FinishedRun finished;
    StoredRun stored;
    if (!pipeline_place_rank(arena, &profile, &asked, &error) || !check_rank(arguments, asked.rank, &error) ||
        !gate_from_arguments(arena, arguments, &profile, &gate, &error))
        return complain(&error);
    profile.pins = gate.pins;
    if (!pipeline_run(arena, &profile, &asked, &finished, &error))
        return complain(&error);
    if (!finished.folder)
        return 0;
    if (!stored_run_open(arena, finished.folder, &stored, &error))
        return complain(&error);
    int status = finished.interruption ? -finished.interruption : verdict_of(&stored.record).run_status;
    page = page_for(stderr, page.format); /* the terminal may have changed its size meanwhile */
    return conclude(arena, &page, &gate, &stored, status, asked.is_quiet);
}

const Verb run_verb = {
    .name = "run",
    .usage = "[-p PROFILE] [OPTION...] [--] [PROGRAM [ARG...]]",
    .summary = "run the program once, and keep a file for each region (the default)",
    .examples = "profrun -p hot.yaml ./app input.txt\n"
                "profrun -f parse_file ./app\n"
                "profrun -p ci --baseline perf.json -j 2",
    .options =
        OPTIONS(JOB_OPTIONS, OPTION_OUTPUT, OPTION_DRY_RUN, OPTION_TIMEOUT, OPTION_BASELINE, OPTION_SAVE_BASELINE,
                OPTION_JOBS, OPTION_SHARD, OPTION_REPEAT, OPTION_FORMAT, OPTION_QUIET, OPTION_VERBOSE, OPTION_VERSION),
    .takes_command = true,
    .run = run,
};
