#include "run/runners/project.h"

#include "base/unicode.h"
#include "gate/health.h"
#include "profile/values.h"
#include "run/harness/batches.h"
#include "run/harness/choice.h"
#include "run/harness/ways.h"
#include "run/pool.h"
#include "run/provenance.h"
#include "store/gathering.h"

/* A task's status is a TestOutcome, one of these, or an error's exit status. */
enum { TEST_PASSED_UNMEASURED = TEST_SKIPPED + 1, TEST_TIMED_OUT };

typedef struct {
    Arena *arena;
    const Runner *runner;
    const Profile *profile;
    const RunOptions *options;
    RunnerListing listing;
    Tasks tasks;
    RunFolder folder;
    Gathering gathering;
} Project;

static const char *unused_name(Arena *arena, const Table *taken, const char *name)
{
    const char *numbered = name;
    for (size_t count = 2; table_get(taken, &(Name){intern(numbered)}); count++)
        numbered = format(arena, "%s (%zu)", name, count);
    return intern(numbered);
}

bool project_list(Arena *arena, const Runner *runner, const Profile *profile, const RunOptions *options,
                  RunnerListing *listing, Error *error)
{
    Table taken = TABLE(Name, Name);
    *listing = (RunnerListing){0};
    if (!harness_check_keys(profile, options, error) || !check_paths(profile->cwd, profile->input, error) ||
        !runner->list(arena, command_of(arena, options, profile, NULL), profile->cwd.text, listing, error))
        return false;
    EACH (test, listing->tests) {
        test->name = unused_name(arena, &taken, as_utf8(arena, test->name));
        table_add(arena, &taken, &test->name);
    }
    if (listing->tests.count > MAX_TESTS)
        return FAIL(error, "%s has %s, and the limit is %s; choose some with its own filter", runner->name,
                    counted(arena, (int64_t)listing->tests.count, "test"), with_commas(arena, MAX_TESTS));
    return listing->tests.count || profile->is_lenient ||
           FAIL_WITH(error, STATUS_EMPTY_REGION, "%s lists no tests%s, so there is nothing to measure", runner->name,
                     listing->is_selection ? " with that filter" : "");
}

static bool has_many_tests(const Project *project, size_t index)
{
    return project->runner->runs_suites || AT(project->listing.tests, index)->prefixes.count;
}

/* A command that covers many tests divides them among jobs and shards itself. */
static bool open_job(const Project *project, size_t index, const char *folder, TestJob *job, Error *error)
{
    const RunnerTest *test = AT(project->listing.tests, index);
    RunOptions options = *project->options;
    bool has_many = has_many_tests(project, index), in_shard = is_in_shard(options.shard, index);
    if (has_many)
        options.jobs = options.jobs ? options.jobs : project->listing.jobs;
    else
        options.jobs = project->listing.tests.count == 1 ? options.jobs : 1;
    options.folder = folder;
    options.rank = (Ordinal){0};
    options.shard = has_many ? options.shard : (Ordinal){0};
    options.shares_terminal = true;
    options.is_in_pool = !has_many;
    options.not_found_hint = NULL;
    if (!test_job_open(project->arena, project->runner, test, project->profile, &options, in_shard || has_many, job,
                       error))
        return FAIL_WITH(error, error->status, "test '%s': %s", test->name, error->message);
    job->kind = !in_shard && job->kind == TEST_IS_PROGRAM ? TEST_IS_IDLE : job->kind;
    return true;
}

bool project_visit(Arena *arena, const Runner *runner, const Profile *profile, const RunOptions *options,
                   JobVisitor *visit, void *self, Error *error)
{
    Project project = {arena, runner, profile, .options = options};
    bool ok = project_list(arena, runner, profile, options, &project.listing, error);
    for (size_t i = 0; ok && i < project.listing.tests.count; i++) {
        TestJob job;
        if (project.listing.tests.items[i].is_disabled || !project.listing.tests.items[i].command.count)
            continue;
        ok = open_job(&project, i, NULL, &job, error) &&
             ((job.kind != TEST_IS_SUITE && job.kind != TEST_IS_PROGRAM) || visit(&job, self, error));
        test_job_close(&job);
    }
    return ok;
}

static const char *test_path(Arena *arena, const Project *project, size_t index, const char *suffix)
{
    return format(arena, "%s/.test-%zu%s", project->folder.stage, index, suffix);
}

static bool has_failed(int status)
{
    return status != TEST_PASSED && status != TEST_SKIPPED && status != TEST_PASSED_UNMEASURED;
}

static const char *why_it_cannot_run(const Project *project, const RunnerTest *test)
{
    Arena *arena = project->arena;
    EACH (index, test->set_up)
        if (has_failed(AT(project->tasks, *index)->status))
            return format(arena, "its fixture '%s' failed", AT(project->tasks, *index)->name);
    EACH (file, test->required_files)
        if (!path_taken(test->cwd ? path_join(arena, test->cwd, *file) : *file))
            return format(arena, "it requires %s, which is not there", *file);
    return test->command.count ? NULL : "its program was not found; has it been built?";
}

static int run_test(const void *self, size_t index)
{
    const Project *project = self;
    Arena *arena = project->arena;
    const RunnerTest *test = AT(project->listing.tests, index);
    const char *why = why_it_cannot_run(project, test), *output = "";
    TestJob job;
    Ending ending = {0};
    bool has_said_why = false;
    Error error;
    if (test->is_disabled)
        return TEST_PASSED_UNMEASURED;
    if (!why && (!open_job(project, index, test_path(arena, project, index, ""), &job, &error) ||
                 (job.kind != TEST_IS_IDLE && !test_job_run(&job, test_path(arena, project, index, ".log"), &ending,
                                                            &output, &has_said_why, &error))))
        return MAX(project->options->complain(&error), STATUS_EMPTY_REGION);
    if (!why && job.kind == TEST_IS_IDLE)
        return TEST_PASSED;
    TestOutcome outcome = why ? TEST_FAILED : judge_test(arena, &test->expected, ending, output, &why);
    if (outcome == TEST_FAILED && !has_said_why && !ending.interrupted)
        project->options->say(format(arena, "test '%s' failed: %s%s%s", test->name, why,
                                     *output ? ". It printed:\n" : "", last_lines(arena, output)));
    if (outcome == TEST_FAILED)
        return ending.timed_out ? TEST_TIMED_OUT : TEST_FAILED;
    /* One skipped test can make a suite's output match the skip pattern, and that must not skip the whole suite. */
    if (outcome == TEST_SKIPPED && job.kind == TEST_IS_SUITE && job.harness.tests.count > 1)
        return TEST_PASSED;
    return outcome == TEST_PASSED && job.kind == TEST_IS_NATIVE && test->is_fixture && !job.harness.has_functions
               ? TEST_PASSED_UNMEASURED
               : (int)outcome;
}

/* Prepares a test's record for the project's run. Its exit status is cleared, since the runner's rules decide whether
 * it failed. Every result gets the runner as its program, so that a comparison notices any test that is gone. */
static void adopt(const Project *project, const Task *task, Record *member)
{
    Ending *ending = &member->ending;
    *ending = (Ending){.interrupted = ending->interrupted, .lost_counts = ending->lost_counts};
    member->failed_tests.count = has_failed(task->status) ? member->failed_tests.count : 0;
    member->is_selection &= project->runner->runs_suites;
    member->harness = NULL;
    EACH (result, member->regions) {
        result->program = result->harness = intern(project->runner->name);
        result->name = unused_name(project->arena, &project->gathering.tests, result->name);
        if (task->status == TEST_SKIPPED)
            *result = (Result){.name = result->name,
                               .program = result->program,
                               .case_name = result->case_name,
                               .harness = result->harness,
                               .optional = true,
                               .events = result->events,
                               .why_empty = SKIPPED,
                               .method = result->method,
                               .fingerprint = result->fingerprint};
    }
}

static void note_failure(Project *project, const Task *task, bool is_named)
{
    Record *record = &project->gathering.record;
    if (!is_named)
        PUSH(project->arena, record->failed_tests, task->name);
    if (task->status == TEST_FAILED || task->status == TEST_TIMED_OUT)
        ending_add(&record->ending,
                   (Ending){.code = project->runner->failure_status, .timed_out = task->status == TEST_TIMED_OUT});
    else
        gathering_add_failure(&project->gathering, task->status);
}

static bool gather(Project *project, size_t index, Error *error)
{
    SCRATCH(scratch);
    const Task *task = AT(project->tasks, index);
    const char *log = test_path(&scratch, project, index, ".log");
    StoredRun run;
    Error ignored;
    bool has_run = stored_run_open(&scratch, test_path(&scratch, project, index, ""), &run, &ignored);
    if (has_failed(task->status) && !(has_run && run.record.ending.interrupted))
        note_failure(project, task, has_run && run.record.failed_tests.count);
    if (is_file(log) && !run_folder_append(&project->folder, log, SUITE_LOG, error))
        return false;
    if (has_run)
        adopt(project, task, &run.record);
    return !has_run || gathering_add_member(&project->gathering, &run, error);
}

static void note_unmeasured(Project *project)
{
    Arena *arena = project->arena;
    Record *record = &project->gathering.record;
    Strings disabled = {0}, fixtures = {0};
    for (size_t i = 0; i < project->tasks.count; i++)
        if (project->tasks.items[i].status == TEST_PASSED_UNMEASURED)
            strings_add_once(arena, project->listing.tests.items[i].is_disabled ? &disabled : &fixtures,
                             project->tasks.items[i].name);
    EACH (sentence, project->listing.unmeasured)
        PUSH(arena, record->unmeasured, *sentence);
    if (disabled.count)
        PUSH(arena, record->unmeasured,
             format(arena, "these tests are disabled: %s", join_some_quoted(arena, disabled, 5)));
    if (fixtures.count && !project->profile->chosen.count && !project->options->shard.is_set)
        PUSH(arena, record->unmeasured,
             format(arena, "these fixtures have run, but are not measured: %s", join_some_quoted(arena, fixtures, 5)));
    if (!project->listing.failed_name)
        return;
    project->options->say(format(arena, "the %s tests failed, and printed:\n%s", project->listing.failed_name,
                                 last_lines(arena, project->listing.failed_output)));
    note_failure(project, &(Task){project->listing.failed_name, .status = TEST_FAILED}, false);
}

/* A command with many tests runs alone, and shows its own progress. */
static const char *describe_progress(const void *self, Arena *arena, size_t running)
{
    const Project *project = self;
    size_t started = 0;
    EACH (task, project->tasks) {
        if (task->pid > 0 && has_many_tests(project, (size_t)(task - project->tasks.items)))
            return NULL;
        started += task->has_run;
    }
    return format(arena, "%zu of %s done", started - running, counted(arena, (int64_t)project->tasks.count, "test"));
}

static bool run_all(Project *project, int *interruption, Error *error)
{
    RunOptions options = *project->options;
    options.jobs = project->runner->runs_suites ? 1 : options.jobs ? options.jobs : project->listing.jobs;
    EACH (test, project->listing.tests)
        PUSH(project->arena, project->tasks,
             (Task){test->name, test->after, test->locks, test->width, .is_serial = test->is_serial});
    *interruption =
        pool_run(project->tasks, (Work){project, run_test, "test", .describe_progress = describe_progress}, &options);
    for (size_t i = 0; i < project->tasks.count; i++)
        if (project->tasks.items[i].has_run && !gather(project, i, error))
            return false;
    if (*interruption)
        ending_add(&project->gathering.record.ending, (Ending){.signal = *interruption, .interrupted = true});
    note_unmeasured(project);
    return true;
}

static bool check_results(const Project *project, Error *error)
{
    Arena *arena = project->arena;
    const Profile *profile = project->profile;
    const Record *record = &project->gathering.record;
    Strings wanted = regions_that_name_code(arena, profile), chosen = profile->chosen;
    if (profile->is_lenient || project->options->shard.is_set || describe_failure(arena, record))
        return true;
    EACH (name, chosen) {
        bool is_found = false;
        EACH (result, record->regions)
            is_found |= equal(*name, test_of_result(result)) || glob_match(*name, test_of_result(result));
        if (!is_found)
            return FAIL(error, "%s has run no test named '%s'\n  `profrun check` lists them all", project->runner->name,
                        *name);
    }
    EACH (name, wanted) {
        bool is_found = false;
        EACH (result, record->regions)
            is_found |= equal(*name, result_own_name(result)) || equal_or_null(*name, result->group);
        if (!is_found)
            return FAIL_WITH(error, STATUS_EMPTY_REGION,
                             "no test has called '%s'; `profrun list PROGRAM` shows a test's functions", *name);
    }
    return record->regions.count ||
           FAIL_WITH(error, STATUS_EMPTY_REGION, "%s has no test that can be measured", project->runner->name);
}

bool project_measure(Arena *arena, const Runner *runner, const Profile *profile, const RunOptions *options,
                     FinishedRun *finished, Error *error)
{
    Project project = {arena, runner, profile, options, .folder.lock = -1};
    project.gathering = gathering_begin(arena, &project.folder, record_for_run(arena, profile, options));
    Record *record = &project.gathering.record;
    record->command = command_of(arena, options, profile, NULL);
    record->harness = runner->name;
    bool ok = project_list(arena, runner, profile, options, &project.listing, error) &&
              run_folder_open(arena, &project.folder, profile, options->folder, error) &&
              run_all(&project, &finished->interruption, error) && check_results(&project, error);
    record->is_selection |= project.listing.is_selection;
    record->engine_files = ok ? run_folder_files_of(&project.folder, NULL) : (Strings){0};
    ok = ok && gathering_commit(&project.gathering, error);
    run_folder_close(&project.folder);
    finished->folder = project.folder.path;
    return ok;
}
