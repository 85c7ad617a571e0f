#include "run/runners/meson.h"

#include <unistd.h>

#include "base/files.h"
#include "base/json.h"
#include "base/text_file.h"
#include "run/runners/stand_in.h"
#include "run/runners/words.h"

#define VALUED_OPTIONS \
    "-C -t --timeout-multiplier -j --num-processes --setup --test-args --logbase --maxfail --repeat --max-lines " \
    "--gdb-path"
#define PERTURBATION "MALLOC_PERTURB_"

enum { SKIP_STATUS = 77, ERROR_STATUS = 99 };

static bool is_its_command(Strings command)
{
    const char *program = path_base(command.items[0]);
    return (equal(program, "meson") || equal(program, "meson.py")) && find_word(command, "test") == 1;
}

json_t *meson_introspect(const char *folder, const char *subject)
{
    SCRATCH(arena);
    return json_load_file(format(&arena, "%s/meson-info/intro-%s.json", folder, subject), 0, NULL);
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Returns meson's log record of each test that it started, in order, and removes the log files. */
static json_t *take_log(Arena *arena, const char *folder, const char *log_name)
{
    const char *logs = path_join(arena, folder, "meson-logs");
    Strings names = list_folder(arena, logs);
    json_t *records = NULL;
    EACH (name, names) {
        const char *path = path_join(arena, logs, *name);
        if (!starts_with(*name, log_name))
            continue;
        Strings lines = split_lines(arena, ends_with(*name, ".json") ? read_output(arena, path) : "");
        EACH (line, lines) {
            json_t *record = json_loads(*line, 0, NULL);
            records = records || !record ? records : json_array();
            if (json_array_size(json_object_get(record, "command")))
                json_array_append(records, record);
            json_decref(record);
        }
        unlink(path);
    }
    return records;
}

/* Finds the declared test for a log record. The log puts a test's suites, if any, before its name. `used` marks the
 * declared tests that are matched already. */
static const json_t *find_declared(Arena *arena, const json_t *declared, const json_t *record, Strings command,
                                   bool *used)
{
    for (size_t i = 0; i < json_array_size(declared); i++) {
        const json_t *test = json_array_get(declared, i);
        if (used[i] || !ends_with(text_of(record, "name"), text_of(test, "name")))
            continue;
        Strings words = json_strings(arena, json_object_get(test, "cmd"));
        const char *logged = text_of(record, "name"), *before = logged + strlen(logged) - strlen(text_of(test, "name"));
        used[i] = (before == logged || strchr(" :", before[-1])) &&
                  strstr(join(arena, command, "\n"), join(arena, words, "\n"));
        if (used[i])
            return test;
    }
    return NULL;
}

/* The name comes from all the declared tests, so it does not depend on which tests are chosen. */
static const char *name_of(Arena *arena, const json_t *declared, const json_t *test)
{
    size_t namesakes = 0;
    for (size_t i = 0; i < json_array_size(declared); i++)
        namesakes += equal(text_of(json_array_get(declared, i), "name"), text_of(test, "name"));
    Strings suites = json_strings(arena, json_object_get(test, "suite"));
    return format(arena, "%s%s%s", namesakes > 1 ? join(arena, suites, "+") : "", namesakes > 1 ? "/" : "",
                  text_of(test, "name"));
}

static void describe(Arena *arena, const json_t *test, const json_t *record, double multiplier, RunnerTest *described)
{
    bool is_tap = equal(text_of(test, "protocol"), "tap");
    const char *name;
    const json_t *value;
    described->timeout = MAX(json_number_value(json_object_get(test, "timeout")), 0) * MAX(multiplier, 0);
    described->is_serial = !json_is_true(json_object_get(test, "is_parallel"));
    described->expected = (Expectation){.fails = equal(text_of(record, "result"), "UNEXPECTEDPASS"),
                                        .may_crash = true,
                                        .has_skip_status = !is_tap,
                                        .skip_status = SKIP_STATUS,
                                        .error_status = ERROR_STATUS,
                                        .is_tap = is_tap};
    /* meson sets MALLOC_PERTURB_ at random, which makes malloc fill every block. It is kept only if the user set it. */
    if (!getenv(PERTURBATION) && !json_object_get(json_object_get(test, "env"), PERTURBATION))
        KEEP_THOSE(described->env, setting, !starts_with(*setting, PERTURBATION "="));
    json_object_foreach (json_object_get(test, "env"), name, value)
        if (getenv(name) && equal_or_null(getenv(name), json_string_value(value)))
            PUSH(arena, described->env, format(arena, "%s=%s", name, getenv(name)));
}

static void describe_all(Arena *arena, Strings command, const char *folder, const json_t *records,
                         RunnerListing *listing)
{
    json_t *declared = meson_introspect(folder, has_option(command, "--benchmark") ? "benchmarks" : "tests");
    bool *used = NEW(arena, bool, json_array_size(declared) + 1);
    const char *multiplier = option_value(command, "-t --timeout-multiplier");
    for (size_t i = 0; i < listing->tests.count; i++) {
        RunnerTest *test = &listing->tests.items[i];
        const json_t *record = json_array_get(records, i),
                     *own = find_declared(arena, declared, record, test->command, used);
        test->name = own ? name_of(arena, declared, own) : copy(arena, text_of(record, "name"));
        describe(arena, own, record, multiplier ? strtod(multiplier, NULL) : 1, test);
    }
    json_decref(declared);
}

static bool has_filter(Arena *arena, Strings command)
{
    Strings rest = without_options(arena, command, VALUED_OPTIONS, true);
    for (size_t i = 2; i < rest.count; i++)
        if (*rest.items[i] != '-')
            return true;
    return has_option(command, "--suite --no-suite --setup --slice");
}

static bool list(Arena *arena, Strings command, const char *cwd, RunnerListing *listing, Error *error)
{
    const char *given = option_value(command, "-C"), *folder = path_join(arena, cwd ? cwd : ".", given ? given : "."),
               *log_name = format(arena, "profrun-%d-tests", getpid());
    StandIn stand_in;
    Captured captured;
    if (has_option(command, "--wrapper --gdb --list"))
        return FAIL(error, "profrun starts meson's tests itself, so it cannot be used with --wrapper, --gdb or --list");
    if (!stand_in_open(arena, &stand_in, error))
        return false;
    Strings asking = without_options(arena, command, "-j --num-processes --logbase --repeat --maxfail", true),
            settings = WORDS(stand_in.setting);
    asking =
        with_words(arena, asking, 2, WORDS("--wrapper", stand_in.wrapper, "--num-processes=1", "--logbase", log_name));
    bool ok = run_tool(arena, asking, cwd, settings, &captured, error);
    stand_in_close(arena, &stand_in, settings, (Strings){0}, listing);
    json_t *records = take_log(arena, folder, log_name);
    ok = ok && ((records ? json_array_size(records) == listing->tests.count : captured.status == 0) ||
                fail_on_tool(arena, command, &captured, error));
    if (ok)
        describe_all(arena, command, folder, records, listing);
    json_decref(records);
    int64_t usual = jobs_or(getenv("MESON_TESTTHREADS"), jobs_or(getenv("MESON_NUM_PROCESSES"), processor_count()));
    listing->jobs =
        has_option(command, "--benchmark") ? 1 : jobs_or(option_value(command, "-j --num-processes"), usual);
    listing->is_selection = has_filter(arena, command);
    return ok;
}

const Runner meson_runner = {"meson", is_its_command, list, .failure_status = 1};
