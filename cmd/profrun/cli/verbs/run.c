#include "cli/verbs/run.h"

#include <errno.h>
#include <unistd.h>

#include "base/process.h"
#include "cli/conclusion.h"
#include "cli/console.h"
#include "cli/job_options.h"
#include "cli/profile_options.h"
#include "engines/registry.h"
#include "gate/health.h"
#include "launch/signals.h"
#include "run/against/against.h"
#include "run/cases.h"
#include "run/runners/project.h"
#include "run/runners/runners.h"
#include "run/runners/stand_in.h"

static void print_command(Arena *arena, const Setup *setup)
{
    puts(shell_words(arena, engine_command(setup->engine, &setup->job, &setup->plan)));
}

static void describe_plan(Arena *arena, const Setup *setup, const RunOptions *asked)
{
    if (!asked->is_quiet)
        say(format(arena, "measured by %s", setup->plan.description));
    warn_of_each(setup_warnings(setup));
}

static bool print_job(Arena *arena, const Profile *profile, const Case *chosen, const RunOptions *asked, Error *error)
{
    Setup setup;
    bool ok = setup_resolve(arena, profile, chosen, asked, &setup, error) && setup_plan(&setup, error);
    if (ok) {
        print_command(arena, &setup);
        describe_plan(arena, &setup, asked);
    }
    setup_close(&setup);
    return ok;
}

static bool print_jobs(Arena *arena, const Profile *profile, const RunOptions *asked, Error *error)
{
    Cases cases;
    if (!cases_choose(arena, profile, asked, &cases, error))
        return false;
    EACH (chosen, cases)
        if (!print_job(arena, profile, *chosen, asked, error))
            return false;
    return profile->cases.count || print_job(arena, profile, NULL, asked, error);
}

static bool print_batches(Arena *arena, Harness *harness, const RunOptions *asked, Error *error)
{
    EACH (test, harness->tests) {
        if (!harness_plan_test(harness, test, error))
            return false;
        print_command(arena, &harness->setup);
    }
    if (harness->tests.count)
        describe_plan(arena, &harness->setup, asked);
    warn_of_each(caveats_told(arena, harness->caveats));
    return true;
}

static bool print_test(TestJob *job, void *arena, Error *error)
{
    job->options.is_quiet = true;
    if (job->kind == TEST_IS_SUITE)
        return print_batches(arena, &job->harness, &job->options, error);
    print_command(arena, &job->harness.setup);
    return true;
}

static bool dry_run(Arena *arena, const Profile *profile, const RunOptions *asked, Error *error)
{
    const Runner *runner = runner_for(arena, profile, asked);
    if (runner)
        return project_visit(arena, runner, profile, asked, print_test, arena, error);
    Harness harness;
    bool ok = harness_open(arena, profile, asked, &harness, error) &&
              (harness.suite ? print_batches(arena, &harness, asked, error) : print_jobs(arena, profile, asked, error));
    harness_close(&harness);
    return ok;
}

static bool check_gate_options(const Arguments *arguments, Ordinal rank, Error *error)
{
    bool is_one_rank = rank.is_set && rank.size != 1, has_base = option_given(arguments, OPTION_AGAINST);
    if (is_one_rank && option_given(arguments, OPTION_SAVE_BASELINE))
        return FAIL(error, "one rank cannot save a baseline; give --save-baseline to `profrun merge`");
    if (is_one_rank && has_base)
        return FAIL(error, "every rank would build the program, so --against cannot be used in a job of several");
    if (has_base && option_given(arguments, OPTION_BASELINE))
        return FAIL(error, "--against and --baseline each say what to compare with; give one");
    return has_base || !option_given(arguments, OPTION_BUILD) || FAIL(error, "--build needs --against");
}

static bool measure_sides(Arena *arena, const char *ref, const Profile *profile, const RunOptions *asked, Gate *gate,
                          FinishedRun *finished, Error *error)
{
    const char *base = NULL;
    if (!ref)
        return pipeline_run(arena, profile, asked, finished, error);
    return against_run(arena, ref, profile, asked, finished, &base, error) &&
           (!base || gate_set_baseline(arena, gate, base, error));
}

static int run_unmeasured(Arena *arena, Strings command)
{
    Error error;
    signals_restore(NULL);
    execvp(command.items[0], (char *const *)as_argv(arena, command));
    error_set(&error, STATUS_CANNOT_RUN, "cannot run %s: %s", command.items[0], strerror(errno));
    return complain(&error);
}

/* The output is valid TAP, for a runner that expects that. */
int stand_in_for_test(Arena *arena, Strings command)
{
    Error error;
    if (is_documentation_test(command.items[0]))
        return run_unmeasured(arena, command);
    if (!stand_in_note(command, &error))
        return complain(&error);
    puts("1..1\nok");
    return 0;
}

static int run(Arena *arena, const Arguments *arguments)
{
    Profile profile;
    Conclusion conclusion;
    RunOptions asked;
    Error error;
    if (!conclusion_open(arena, arguments, stderr, profile_from_arguments, &profile, &conclusion, &error) ||
        !run_options_from(arena, arguments, &profile, &asked, &error))
        return conclude_with_error(&conclusion, &error);
    if (option_given(arguments, OPTION_DRY_RUN))
        return dry_run(arena, &profile, &asked, &error) ? 0 : complain(&error);
    if (harness_passes_over(&profile, asked.command))
        return run_unmeasured(arena, asked.command);

    Gate gate;
    FinishedRun finished;
    StoredRun stored;
    if (!pipeline_place_rank(arena, &profile, &asked, &error) || !check_gate_options(arguments, asked.rank, &error) ||
        !gate_from_arguments(arena, arguments, &profile, &gate, &error))
        return conclude_with_error(&conclusion, &error);
    conclusion.folder = asked.folder;
    if (!measure_sides(arena, option_text(arguments, OPTION_AGAINST), &profile, &asked, &gate, &finished, &error))
        return conclude_with_error(&conclusion, &error);
    if (!finished.folder)
        return 0;
    if (!stored_run_open(arena, finished.folder, &stored, &error))
        return conclude_with_error(&conclusion, &error);
    int status = finished.interruption ? -finished.interruption : health_of(&stored.record).run_status;
    return conclude(arena, &conclusion, &gate, &stored, status);
}

const Verb run_verb = {
    .name = "run",
    .usage = "[-p PROFILE] [OPTION...] [--] [PROGRAM [ARG...]]",
    .summary = "run the program once, and keep a file for each region (the default)",
    .examples = "profrun -p hot.yaml ./app input.txt\n"
                "profrun -f parse_file ./app\n"
                "profrun -p ci --baseline perf.json -j 2\n"
                "profrun --harness auto --against main --limit Ir:+1% meson test -C build",
    .options =
        OPTIONS(JOB_OPTIONS, OPTION_OUTPUT, OPTION_DRY_RUN, OPTION_TIMEOUT, OPTION_BASELINE, OPTION_SAVE_BASELINE,
                OPTION_AGAINST, OPTION_BUILD, OPTION_LIMIT, OPTION_ALLOW_NEW, OPTION_SUMMARY, OPTION_JOBS, OPTION_SHARD,
                OPTION_REPEAT, OPTION_FORMAT, OPTION_QUIET, OPTION_VERBOSE, OPTION_VERSION),
    .takes_command = true,
    .run = run,
};
