#include "run/runners/test_job.h"

#include <errno.h>
#include <fcntl.h>

#include "base/text_file.h"
#include "profile/values.h"
#include "run/harness/batches.h"
#include "run/harness/choice.h"
#include "run/measure.h"
#include "run/provenance.h"
#include "run/runners/words.h"
#include "store/stored_run.h"
#include "symbols/project_program.h"

/* Names the region that covers all that a script runs. It is kept only if none of the project's programs ran. */
#define WHOLE_SUFFIX " (whole)"

static void say_nothing(const char *message)
{
    (void)message;
}

static Profile profile_of_test(Arena *arena, const Runner *runner, const RunnerTest *test, const Profile *own)
{
    Profile profile = *own;
    profile.harness.text = same_key(own->harness.text, runner->name) ? "auto" : own->harness.text;
    profile.is_of_runner = true;
    profile.test_prefix = format(arena, "%s/", test->name);
    profile.test_prefixes = test->prefixes;
    profile.runner_timeout = test->timeout;
    profile.cwd = (LocatedText){.text = test->cwd};
    profile.env = with_words(arena, own->env, 0, test->env);
    profile.input.text = own->input.text ? own->input.text : "/dev/null";
    profile.one_process = needs_whole_run(&test->expected) ? YES : own->one_process;
    return profile;
}

static bool is_own_program(const Program *program)
{
    return program->executable && is_project_program(program->executable->path);
}

/* A fixture may start a server, which would outlast its measurement. */
static bool may_leave_process(const Program *program)
{
    Strings functions = WORDS("fork", "vfork", "daemon", "posix_spawn", "posix_spawnp", "system", "popen");
    EACH (function, functions)
        if (program_user_of(program, *function))
            return true;
    return !is_own_program(program);
}

static void measure_from_main(Arena *arena, Setup *setup, const char *name)
{
    Profile *profile = &setup->profile;
    Region from_main = {.name.text = name, .threads = THREADS_ALL, .is_from_main = true};
    /* Rust's runtime reads the process's mappings before it calls the crate's `main`, so the region begins at the
     * latter. */
    bool is_rust = entries_of_symbols(arena, setup->program.objects, "std::rt::lang_start_internal").count > 0;
    PUSH(arena, from_main.functions, (LocatedText){.text = is_rust ? "*::main" : "main"});
    bool is_own = is_own_program(&setup->program),
         has_main = is_own ? object_function(setup->program.executable, "main") != NULL
                           : setup->engine->follows_work && profile->children != NO;
    profile->children = !is_own && profile->children == UNSET ? YES : profile->children;
    profile->regions = (Regions){0};
    if (has_main)
        PUSH(arena, profile->regions, from_main);
    if (!has_main || !is_own)
        PUSH(arena, profile->regions, (Region){.name.text = has_main ? format(arena, "%s" WHOLE_SUFFIX, name) : name});
}

static bool open_as_program(Arena *arena, TestJob *job, Error *error)
{
    Setup *setup = &job->harness.setup;
    harness_close(&job->harness);
    job->harness = (Harness){.arena = arena, .has_functions = regions_that_name_code(arena, &job->profile).count > 0};
    if (!setup_open(arena, &job->profile, NULL, &job->options, setup, error))
        return false;
    bool is_chosen = is_test_chosen(&job->profile, job->test->name);
    job->kind = job->test->is_fixture || is_chosen ? TEST_IS_NATIVE : TEST_IS_IDLE;
    if (!is_chosen || (job->test->is_fixture && may_leave_process(&setup->program)))
        return true;
    set_steady_variables(setup, is_own_program(&setup->program) ? NULL : "PYTHONHASHSEED=0");
    setup->profile.chosen = (Strings){0};
    setup->profile.is_lenient |= job->harness.has_functions;
    if (!job->harness.has_functions)
        measure_from_main(arena, setup, job->test->name);
    else if (!is_own_program(&setup->program) && setup->profile.children == UNSET)
        setup->profile.children = YES;
    if (!setup_find_targets(setup, error))
        return false;
    job->kind = setup->targets.regions.count ? TEST_IS_PROGRAM : TEST_IS_NATIVE;
    return setup_plan(setup, error);
}

/* A program that contains a suite may be started for another purpose. It then lists no tests, and is measured as a
 * plain program. */
bool test_job_open(Arena *arena, const Runner *runner, const RunnerTest *test, const Profile *profile,
                   const RunOptions *options, bool in_shard, TestJob *job, Error *error)
{
    *job = (TestJob){runner, test, profile_of_test(arena, runner, test, profile), .options = *options};
    job->options.command = test->command;
    job->options.say = test->expected.fails ? say_nothing : options->say;
    if (!in_shard) {
        job->kind = test->is_fixture ? TEST_IS_NATIVE : TEST_IS_IDLE;
        return !test->is_fixture || setup_open(arena, &job->profile, NULL, &job->options, &job->harness.setup, error);
    }
    const Harness *harness = &job->harness;
    bool ok = harness_open(arena, &job->profile, &job->options, &job->harness, error);
    if ((ok && !harness->suite) || (harness->lists_none && !runner->runs_suites && !test->prefixes.count))
        return open_as_program(arena, job, error);
    job->kind = harness->is_idle ? (test->is_fixture ? TEST_IS_NATIVE : TEST_IS_IDLE)
                : harness->has_functions && harness->setup.targets.regions.count == 1 ? TEST_IS_NATIVE
                                                                                      : TEST_IS_SUITE;
    return ok;
}

static void review_program(void *self, Measurement *measurement)
{
    const TestJob *job = self;
    Arena *arena = job->harness.arena;
    Results results = measurement->regions;
    Table dropped = TABLE(Name, Name);
    EACH (result, results) {
        bool is_needless = job->harness.has_functions ? result->why_empty != NULL
                           : result == results.items  ? result->why_empty && results.count > 1
                                                      : !results.items[0].why_empty;
        if (is_needless)
            table_add(arena, &dropped, &(Name){intern(result->name)});
    }
    measurement_drop(measurement, &dropped);
    EACH (result, measurement->regions) {
        result->case_name = job->harness.has_functions ? job->test->name : NULL;
        measurement_move_to_test(arena, measurement, result, job->test->name);
    }
}

static ProcessRole is_not_awaited(void *self, pid_t pid)
{
    (void)self, (void)pid;
    return PROCESS_OTHER;
}

static bool run_natively(const TestJob *job, Ending *ending, Error *error)
{
    Arena *arena = job->harness.setup.job.arena;
    const Setup *setup = &job->harness.setup;
    Launch launch = {.environment = setup->program.environment,
                     .cwd = setup->program.cwd,
                     .input = setup->job.input,
                     .timeout = setup->profile.timeout,
                     .output = job->options.output,
                     .errors = job->options.errors,
                     .say = job->options.say};
    Strings arguments = {job->test->command.items + 1, job->test->command.count - 1, 0};
    Measurement measurement = {0};
    bool ok = launch_run(&launch, with_words(arena, arguments, 0, WORDS(path_absolute(arena, setup->program.path))),
                         &(Watcher){.role_of = is_not_awaited}, &measurement.outcome, error);
    *ending = ending_of(&measurement);
    return ok;
}

static bool run_program(TestJob *job, const char *log, Ending *ending, Error *error)
{
    Record record;
    const char *stored;
    job->options.review = (Review){job, review_program};
    job->options.shard = (Ordinal){0};
    job->options.output = job->options.errors = open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (job->options.output < 0)
        return FAIL(error, "cannot write %s: %s", log, strerror(errno));
    if (job->kind == TEST_IS_NATIVE)
        return run_natively(job, ending, error);
    if (!measure(&job->harness.setup, &job->options, &record, &stored, error))
        return false;
    *ending = record.ending;
    return true;
}

bool test_job_run(TestJob *job, const char *log, Ending *ending, const char **output, bool *has_said_why, Error *error)
{
    Arena *arena = job->harness.setup.job.arena;
    FinishedRun finished = {0};
    StoredRun run;
    if (job->kind == TEST_IS_SUITE) {
        if (!harness_measure(&job->harness, &finished, error) || !stored_run_open(arena, finished.folder, &run, error))
            return false;
        *ending = run.record.ending;
        *output = read_output(arena, path_join(arena, finished.folder, SUITE_LOG));
        *has_said_why = run.record.failed_tests.count && !job->test->expected.fails;
        /* A C suite's tests may be started in a way that profrun does not know. */
        if (!harness_has_seen_none(&job->harness) || job->harness.has_functions || !ending_is_clean(*ending))
            return true;
        if (!open_as_program(arena, job, error))
            return false;
    }
    bool ok = job->kind == TEST_IS_IDLE || run_program(job, log, ending, error);
    *output = read_output(arena, log);
    return ok;
}

void test_job_close(TestJob *job)
{
    harness_close(&job->harness);
}
