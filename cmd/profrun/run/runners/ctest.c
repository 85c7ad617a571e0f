#include "run/runners/ctest.h"

#include <unistd.h>

#include "base/files.h"
#include "base/json.h"
#include "launch/environment.h"
#include "run/runners/discovered.h"
#include "run/runners/words.h"

#define FILTERS \
    "-R --tests-regex -E --exclude-regex -L --label-regex -LE --label-exclude -I --tests-information --rerun-failed " \
    "--tests-from-file --exclude-from-file --preset"

static bool is_its_command(Strings command)
{
    return equal(path_base(command.items[0]), "ctest") || equal(path_base(command.items[0]), "ctest3");
}

static const json_t *property(const json_t *test, const char *name)
{
    const json_t *properties = json_object_get(test, "properties");
    for (size_t i = 0; i < json_array_size(properties); i++)
        if (equal_or_null(json_string_value(json_object_get(json_array_get(properties, i), "name")), name))
            return json_object_get(json_array_get(properties, i), "value");
    return NULL;
}

static Strings texts_of(Arena *arena, const json_t *test, const char *name)
{
    return json_strings(arena, property(test, name));
}

/* Applies one operation of ENVIRONMENT_MODIFICATION. Returns the new value, or NULL to remove the variable. */
static const char *modified(Arena *arena, const char *value, const char *operation, const char *operand)
{
    if (equal(operation, "set") || equal(operation, "unset"))
        return equal(operation, "set") ? operand : NULL;
    const char *separator = starts_with(operation, "path_list") ? ":" : starts_with(operation, "cmake_list") ? ";" : "";
    if (!value || !*value)
        return operand;
    return ends_with(operation, "_append") ? format(arena, "%s%s%s", value, separator, operand)
                                           : format(arena, "%s%s%s", operand, separator, value);
}

/* The variable's value after the first `count` settings, or else its value in profrun's own environment. */
static const char *value_after(Strings settings, size_t count, const char *name)
{
    for (size_t i = count; i > 0; i--) {
        const char *rest = after(settings.items[i - 1], name);
        if (rest && (!*rest || *rest == '='))
            return *rest ? rest + 1 : NULL;
    }
    return getenv(name);
}

/* Each change is NAME=OPERATION:OPERAND. */
static Strings environment_of(Arena *arena, const json_t *test, Strings of_preset)
{
    Strings settings = with_words(arena, texts_of(arena, test, "ENVIRONMENT"), 0, of_preset),
            changes = texts_of(arena, test, "ENVIRONMENT_MODIFICATION");
    size_t unchanged = settings.count;
    EACH (change, changes) {
        const char *sign = strchr(*change, '='), *colon = sign ? strchr(sign, ':') : NULL;
        if (!colon)
            continue;
        const char *name = copy_bytes(arena, *change, (size_t)(sign - *change)),
                   *operation = copy_bytes(arena, sign + 1, (size_t)(colon - sign - 1));
        const char *value = equal(operation, "reset")
                                ? value_after(settings, unchanged, name)
                                : modified(arena, value_after(settings, settings.count, name), operation, colon + 1);
        PUSH(arena, settings, value ? format(arena, "%s=%s", name, value) : name);
    }
    return settings;
}

static RunnerTest read_test(Arena *arena, const json_t *test, Strings of_preset, double timeout)
{
    const json_t *skip = property(test, "SKIP_RETURN_CODE"), *own_timeout = property(test, "TIMEOUT");
    const char *name = json_string_value(json_object_get(test, "name")),
               *cwd = json_string_value(property(test, "WORKING_DIRECTORY"));
    return (RunnerTest){
        .name = copy(arena, name ? name : ""),
        .command = json_strings(arena, json_object_get(test, "command")),
        .cwd = cwd ? copy(arena, cwd) : NULL,
        .env = environment_of(arena, test, of_preset),
        .timeout = own_timeout ? json_number_value(own_timeout) : timeout,
        .expected = {.fails = json_is_true(property(test, "WILL_FAIL")),
                     .has_skip_status = skip != NULL,
                     .skip_status = (int)json_integer_value(skip),
                     .pass_patterns = texts_of(arena, test, "PASS_REGULAR_EXPRESSION"),
                     .fail_patterns = texts_of(arena, test, "FAIL_REGULAR_EXPRESSION"),
                     .skip_patterns = texts_of(arena, test, "SKIP_REGULAR_EXPRESSION")},
        .required_files = texts_of(arena, test, "REQUIRED_FILES"),
        .locks = texts_of(arena, test, "RESOURCE_LOCK"),
        .width = json_integer_value(property(test, "PROCESSORS")),
        .is_serial = json_is_true(property(test, "RUN_SERIAL")),
        .is_disabled = json_is_true(property(test, "DISABLED")),
        .is_fixture = property(test, "FIXTURES_SETUP") || property(test, "FIXTURES_CLEANUP"),
    };
}

static bool sets_up_for(const json_t *fixture, const json_t *test)
{
    SCRATCH(arena);
    Strings made = texts_of(&arena, fixture, "FIXTURES_SETUP"), required = texts_of(&arena, test, "FIXTURES_REQUIRED");
    EACH (name, required)
        if (strings_contain(made, *name))
            return true;
    return false;
}

typedef struct {
    Name name;
    size_t index;
} Placed;

/* ctest has added what the fixtures imply to DEPENDS. */
static void find_order(Arena *arena, const json_t *tests, RunnerListing *listing)
{
    Table places = TABLE(Name, Placed);
    for (size_t i = 0; i < listing->tests.count; i++)
        ((Placed *)table_put(arena, &places, &(Name){intern(listing->tests.items[i].name)}))->index = i;
    for (size_t i = 0; i < listing->tests.count; i++) {
        RunnerTest *test = &listing->tests.items[i];
        Strings earlier = texts_of(arena, json_array_get(tests, i), "DEPENDS");
        EACH (name, earlier) {
            const Placed *other = table_get(&places, &(Name){intern(*name)});
            if (other)
                PUSH(arena, test->after, (int64_t)other->index);
            if (other && sets_up_for(json_array_get(tests, other->index), json_array_get(tests, i)))
                PUSH(arena, test->set_up, (int64_t)other->index);
        }
    }
}

/* Before its listing, ctest prints a line such as `  NAME="VALUE"` for each variable of a preset. */
static Strings variables_of_preset(Arena *arena, const char *output, const char *end)
{
    Strings lines = split(arena, copy_bytes(arena, output, (size_t)(end - output)), '\n'), settings = {0};
    EACH (line, lines) {
        const char *sign = strstr(*line, "=\"");
        if (starts_with(*line, "  ") && sign && ends_with(sign + 2, "\""))
            PUSH(arena, settings,
                 format(arena, "%.*s=%.*s", (int)(sign - *line - 2), *line + 2, (int)strlen(sign) - 3, sign + 2));
    }
    return settings;
}

static bool list(Arena *arena, Strings command, const char *cwd, RunnerListing *listing, Error *error)
{
    Strings asking = without_options(arena, command, "-Q --quiet -N --show-only", false);
    Captured captured;
    if (!run_tool(arena, with_words(arena, asking, 1, WORDS("--show-only=json-v1")), cwd, (Strings){0}, &captured,
                  error))
        return false;
    const char *start = *captured.output == '{' ? captured.output : strstr(captured.output, "\n{"),
               *timeout = option_value(command, "--timeout"), *jobs = option_value(command, "-j --parallel");
    json_t *answer = start ? json_loads(start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    const json_t *tests = json_object_get(answer, "tests");
    if (!tests) {
        json_decref(answer);
        return fail_on_tool(arena, command, &captured, error);
    }
    Strings of_preset = variables_of_preset(arena, captured.output, start);
    for (size_t i = 0; i < json_array_size(tests); i++)
        PUSH(arena, listing->tests,
             read_test(arena, json_array_get(tests, i), of_preset, timeout ? strtod(timeout, NULL) : 0));
    find_order(arena, tests, listing);
    join_discovered(arena, listing);
    json_decref(answer);
    listing->jobs = jobs ? jobs_or(jobs, processor_count()) : jobs_or(getenv("CTEST_PARALLEL_LEVEL"), 1);
    listing->is_selection = has_option(command, FILTERS);
    return true;
}

const Runner ctest_runner = {"ctest", is_its_command, list, .failure_status = 8};
