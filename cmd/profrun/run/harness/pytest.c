#include "run/harness/pytest.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/json.h"
#include "base/process.h"
#include "base/unicode.h"
#include "launch/environment.h"
#include "launch/signals.h"
#include "run/harness/ways.h"

#define LIBRARY "libprofrun-pytest.so"

enum { NO_TESTS_COLLECTED = 5 };

typedef struct {
    const char *library;
    const char *answer; /* the path of the file in which the plug-in has last answered */
} Pytest;

/* Its only benchmarks are those of the `benchmark` fixture, which the plug-in warms up. */
const Suite pytest_suite = {
    .name = "pytest",
    .hooks = (const Hook[]){{"profrun_test_body", NULL, STEP_BEGIN, STEP_END, .enrolment = {.name = 1}}, {0}},
    .variables = "PYTHONHASHSEED=0",
    .benchmarks = &(const Benchmarks){0},
    .names_tests = true,
};

/* How many words at the start of the command invoke pytest; or 0 if it is another command. */
static size_t words_of_start(Strings command)
{
    const char *program = command.count ? path_base(command.items[0]) : "";
    if (equal(program, "pytest") || starts_with(program, "pytest-3") || starts_with(program, "pytest3") ||
        starts_with(program, "py.test"))
        return 1;
    for (size_t i = 1; starts_with(program, "python") && i + 1 < command.count; i++)
        if (equal(command.items[i], "-m"))
            return equal(command.items[i + 1], "pytest") ? i + 2 : 0;
    return 0;
}

bool is_pytest_command(Strings command)
{
    return words_of_start(command) > 0;
}

/* Creates a file in memory, which lasts as long as this process. Its path is padded with slashes, so that its length
 * does not depend on the process ID. */
static const char *new_shared_file(Arena *arena, int *fd, Error *error)
{
    enum { LENGTH = 40 };
    if ((*fd = memfd_create("pytest", MFD_CLOEXEC)) < 0) {
        error_set(error, STATUS_FAILED, "cannot make a file for pytest: %s", strerror(errno));
        return NULL;
    }
    Text path = {.arena = arena};
    const char *rest = format(arena, "%d/fd/%d", getpid(), *fd);
    for (text_add(&path, "/proc/"); path.length + strlen(rest) < LENGTH;)
        text_add_char(&path, '/');
    return format(arena, "%s%s", text_string(&path), rest);
}

/* Leaves the request for the plug-in, and releases `request`. */
static bool ask(Harness *harness, json_t *request, Error *error)
{
    Arena *arena = harness->arena;
    Pytest *pytest = harness->detail;
    int fd = -1;
    const char *path =
        (pytest->answer = new_shared_file(arena, &fd, error)) ? new_shared_file(arena, &fd, error) : NULL;
    if (path) {
        json_put(request, "answer", json_text(pytest->answer));
        json_dumpfd(request, fd, JSON_COMPACT);
        environment_apply(arena, &harness->setup.program.environment, format(arena, "PROFRUN_PYTEST=%s", path));
    }
    json_decref(request);
    return path != NULL;
}

static json_t *read_answer(const Harness *harness)
{
    return json_load_file(((const Pytest *)harness->detail)->answer, 0, NULL);
}

static bool add_plug_in(Harness *harness, Error *error)
{
    Arena *arena = harness->arena;
    Setup *setup = &harness->setup;
    Pytest *pytest = harness->detail = NEW(arena, Pytest, 1);
    const char *folder = own_file(arena, SOURCE_FROM_BUILD "/share/pytest", "share/profrun/pytest"),
               *others = environment_get(setup->program.environment, "PYTHONPATH");
    pytest->library = own_file(arena, LIBRARY, "lib/profrun/" LIBRARY);
    if (!folder || !pytest->library)
        return FAIL(error, "the plug-in for pytest is missing from this installation of profrun");
    environment_apply(arena, &setup->program.environment,
                      format(arena, "PYTHONPATH=%s%s%s", folder, others ? ":" : "", others ? others : ""));
    Strings given = setup->job.command, command = {0};
    for (size_t i = 0; i < given.count; i++) {
        PUSH(arena, command, given.items[i]);
        if (i + 1 == MAX(words_of_start(given), 1))
            PUSH(arena, command, "-pprofrun_pytest");
    }
    setup->job.command = command;
    return true;
}

/* The command may be a script that only finds a Python and starts it. */
static bool use_interpreter(Harness *harness, const json_t *answer, Error *error)
{
    Arena *arena = harness->arena;
    Setup *setup = &harness->setup;
    Strings command = setup->job.command = json_strings(arena, json_object_get(answer, "command"));
    program_close(&setup->program);
    setup->program =
        (Program){*AT(command, 0), command.items[0], setup->program.cwd, .environment = setup->program.environment};
    /* An extension module's functions can be found only once it is imported. */
    if (harness->has_functions && setup->profile.children == UNSET)
        setup->profile.children = YES;
    return program_open(arena, &setup->program, error) &&
           program_add_object(arena, &setup->program, ((const Pytest *)harness->detail)->library, error);
}

static bool take_listing(Harness *harness, const json_t *answer, ListedTests *tests, Error *error)
{
    Arena *arena = harness->arena;
    Strings names = json_strings(arena, json_object_get(answer, "tests"));
    *tests = name_regions(arena, &harness->setup.profile, names);
    harness->is_selection |= json_is_true(json_object_get(answer, "is_selection"));
    if (!harness->options->jobs)
        harness->jobs = (size_t)MAX(json_integer_value(json_object_get(answer, "jobs")), 1);
    return check_number_of_tests(arena, "pytest", *tests, error) && use_interpreter(harness, answer, error);
}

static bool list(Harness *harness, ListedTests *tests, Error *error)
{
    Arena *arena = harness->arena;
    const Program *program = &harness->setup.program;
    if (!add_plug_in(harness, error) || !ask(harness, json_object(), error))
        return false;
    Spawn spawn = {.argv = as_argv(arena, harness->setup.job.command),
                   .path = path_absolute(arena, program->path),
                   .environment = program->environment,
                   .cwd = program->cwd,
                   .before_exec = signals_restore};
    Captured captured;
    if (!process_capture(arena, spawn, true, &captured, error))
        return false;
    json_t *answer = read_answer(harness);
    bool ok = answer && (captured.status == 0 || captured.status == W_EXITCODE(NO_TESTS_COLLECTED, 0))
                  ? take_listing(harness, answer, tests, error)
                  : FAIL(error, "pytest did not collect its tests: it ended with %s\n%s",
                         process_ending(arena, captured.status), last_lines(arena, captured.output));
    json_decref(answer);
    return ok;
}

static Way first_way(const Harness *harness, const ListedTest *test)
{
    (void)test;
    return (Way){.placing = harness->setup.profile.one_process == YES ? PLACED_TOGETHER : PLACED_IN_FORK};
}

/* Each batch gets consecutive tests, since those tend to share fixtures. */
static void divide(const Harness *harness, Batch waiting, size_t jobs, Batches *batches)
{
    size_t count = waiting.tests.count, batch_count = waiting.way.placing == PLACED_TOGETHER ? 1 : MIN(jobs, count);
    for (size_t i = 0; i < batch_count; i++)
        PUSH(harness->arena, *batches,
             (Batch){waiting.way,
                     {waiting.tests.items + i * count / batch_count,
                      (i + 1) * count / batch_count - i * count / batch_count, 0}});
}

static bool plan(Harness *harness, Error *error)
{
    bool forks = harness->batch.way.placing != PLACED_TOGETHER;
    Strings names = {0};
    EACH (test, *(forks ? &harness->batch.tests : &harness->tests))
        PUSH(harness->arena, names, test->own_name);
    harness->planned.is_named = true;
    return ask(harness,
               json_pack("{s:o, s:o, s:b, s:I, s:i}", "tests", json_texts(names), "library",
                         json_text(((const Pytest *)harness->detail)->library), "forks", forks, "warm_up",
                         (json_int_t)harness->setup.profile.warm_up, "slowdown", harness->setup.engine->slowdown),
               error);
}

static void excuse_skipped(Harness *harness, const ListedTest *test, Measurement *measurement)
{
    Table own = TABLE(Name, Name);
    EACH (result, measurement->regions)
        if (test_of_result(result) == test->name)
            table_add(harness->arena, &own, &(Name){intern(result->name)});
    measurement_drop(measurement, &own);
    if (!harness->has_functions)
        PUSH(
            harness->arena, measurement->regions,
            (Result){.name = test->name, .optional = true, .why_empty = SKIPPED, .events = harness->setup.plan.events});
}

/* The answer has "failed", "skipped" or "passed" for each test that has run, and what each failure printed. */
static void review(Harness *harness, const char *output, Measurement *measurement, Table *kept)
{
    json_t *answer = read_answer(harness);
    Table begun = TABLE(Name, Name);
    Name last = measurement->tests.count ? AT(measurement->tests, measurement->tests.count - 1)->name : NULL;
    bool is_tried_again = false;
    (void)output;
    EACH (run, measurement->tests)
        keep_test(harness, &begun, run->name);
    EACH (test, harness->batch.tests) {
        const char *outcome = json_string_value(json_object_get(json_object_get(answer, "outcomes"), test->own_name)),
                   *report = json_string_value(json_object_get(json_object_get(answer, "reports"), test->own_name));
        bool has_failed = !outcome || equal(outcome, "failed");
        if (has_failed && harness->batch.way.placing == PLACED_IN_FORK && !measurement->outcome.timed_out) {
            test->state->way.placing = PLACED_TOGETHER;
            is_tried_again = true;
            continue;
        }
        test->state->is_done = true;
        keep_test(harness, kept, test->name);
        if (!has_failed && (equal(outcome, "skipped") || !table_get(&begun, &test->name)))
            excuse_skipped(harness, test, measurement);
        test->state->has_failed = report || (measurement->outcome.timed_out && test->name == last);
        if (report)
            harness->options->say(
                format(harness->arena, "test '%s' failed:\n%s", test->name, last_lines(harness->arena, report)));
    }
    if (is_tried_again)
        forget_ending(measurement);
    json_decref(answer);
}

const Driver pytest_driver = {list, first_way, divide, plan, review};
