#include "run/runners/cargo.h"

#include <ctype.h>

#include "base/files.h"
#include "base/json.h"
#include "base/text_file.h"
#include "launch/environment.h"
#include "run/runners/stand_in.h"
#include "run/runners/words.h"

#define FILTERS "-p --package --exclude --lib --bin --bins --test --tests --bench --benches --example --examples --doc"

size_t cargo_place_of_verb(Strings command)
{
    size_t place = 1;
    while (place < command.count && *command.items[place] && strchr("+-", *command.items[place]))
        place += find_word((Strings){command.items + place - 1, 2, 0}, "--config --color -Z -C") ? 2 : 1;
    return place;
}

static bool is_its_command(Strings command)
{
    size_t verb = cargo_place_of_verb(command);
    return equal(path_base(command.items[0]), "cargo") && verb < command.count &&
           strings_contain(WORDS("test", "t", "bench"), command.items[verb]);
}

Strings cargo_command(Arena *arena, Strings command, Strings words)
{
    const char *chosen = option_value(command, "--profile");
    Strings profiles = WORDS("dev", "release", "test", "bench", chosen ? chosen : "dev"), added = {0};
    EACH (profile, profiles) {
        strings_add_once(arena, &added, format(arena, "--config=profile.%s.debug=true", *profile));
        strings_add_once(arena, &added, format(arena, "--config=profile.%s.strip=false", *profile));
    }
    return with_words(arena, command, cargo_place_of_verb(command) + 1, with_words(arena, words, 0, added));
}

static const char *runner_setting(Arena *arena, const char *triple, const char *wrapper)
{
    char *name = format(arena, "CARGO_TARGET_%s_RUNNER", triple);
    for (char *at = name; *at; at++)
        *at = (char)(is_word(*at) ? toupper(*at) : '_');
    return format(arena, "%s=%s", name, wrapper);
}

/* Finds the target triple, for the name of CARGO_TARGET_<triple>_RUNNER. That variable overrides any runner in cargo's
 * configuration files. */
static bool find_triple(Arena *arena, Strings command, const char *cwd, const char **triple, Error *error)
{
    *triple = has_option(command, "--target") ? option_value(command, "--target") : getenv("CARGO_BUILD_TARGET");
    if (*triple)
        return true;
    Strings asking = with_words(arena, WORDS("-vV"), 0, (Strings){command.items, *command.items[1] == '+' ? 2 : 1, 0});
    Captured captured;
    if (!run_tool(arena, asking, cwd, (Strings){0}, &captured, error))
        return false;
    const char *line = strstr(captured.output, "\nhost: "), *host = line ? line + strlen("\nhost: ") : NULL;
    *triple = host ? copy_bytes(arena, host, strcspn(host, "\n")) : NULL;
    return host || fail_on_tool(arena, asking, &captured, error);
}

typedef struct {
    Name path;
    const char *target; /* as "/test/NAME"; "" for a library */
} Built;

/* `others` gets the lines that are neither a message of cargo's nor the stand-in's. */
static Table read_messages(Arena *arena, const char *output, Text *others)
{
    Table built = TABLE(Name, Built);
    Strings lines = split_lines(arena, output);
    EACH (line, lines) {
        json_t *message = starts_with(*line, "{\"reason\"") ? json_loads(*line, 0, NULL) : NULL;
        const json_t *target = json_object_get(message, "target");
        const char *path = json_string_value(json_object_get(message, "executable")),
                   *kind = json_string_value(json_array_get(json_object_get(target, "kind"), 0)),
                   *name = json_string_value(json_object_get(target, "name"));
        if (!message && !equal(*line, "1..1") && !equal(*line, "ok"))
            text_printf(others, "%s\n", *line);
        if (path && kind && name)
            ((Built *)table_put(arena, &built, &(Name){intern(path_base(path))}))->target =
                strings_contain(WORDS("bin", "test", "bench", "example"), kind) ? format(arena, "/%s/%s", kind, name)
                                                                                : "";
        json_decref(message);
    }
    return built;
}

static void name_programs(Arena *arena, const Table *built, RunnerListing *listing)
{
    EACH (test, listing->tests) {
        const char *package = environment_get(test->env, "CARGO_PKG_NAME"), *program = *AT(test->command, 0);
        const Built *known = table_get(built, &(Name){intern(path_base(program))});
        test->name = format(arena, "%s%s", package ? package : program_identity(program), known ? known->target : "");
    }
}

static int64_t jobs_of(Strings command)
{
    size_t end = end_of_options(command);
    Strings of_programs = {command.items + end, command.count - end, 0};
    if (equal(command.items[cargo_place_of_verb(command)], "bench"))
        return 1;
    return jobs_or(option_value(of_programs, "--test-threads"),
                   jobs_or(getenv("RUST_TEST_THREADS"), processor_count()));
}

/* The documentation tests come last, so if all was built, only they can have failed. */
static bool check_ending(Arena *arena, Strings command, Captured captured, RunnerListing *listing, Error *error)
{
    Text others = {.arena = arena};
    Table built = read_messages(arena, captured.output, &others);
    bool has_documentation = strstr(text_string(&others), "test result: ") != NULL;
    captured.output = text_string(&others);
    name_programs(arena, &built, listing);
    if (captured.status != 0 && !(has_documentation && listing->tests.count))
        return fail_on_tool(arena, command, &captured, error);
    if (captured.status != 0) {
        listing->failed_name = "documentation";
        listing->failed_output = captured.output;
    }
    if (strstr(captured.output, " (line "))
        PUSH(arena, listing->unmeasured, "the documentation tests have run, but are not measured");
    return true;
}

static bool list(Arena *arena, Strings command, const char *cwd, RunnerListing *listing, Error *error)
{
    const char *triple;
    StandIn stand_in;
    Captured captured;
    if (!find_triple(arena, command, cwd, &triple, error) || !stand_in_open(arena, &stand_in, error))
        return false;
    Strings settings = WORDS(stand_in.setting, runner_setting(arena, triple, stand_in.wrapper));
    Strings asking = cargo_command(arena, without_options(arena, command, "--message-format", true),
                                   WORDS("--message-format=json-render-diagnostics"));
    bool ok = run_tool(arena, asking, cwd, settings, &captured, error);
    stand_in_close(arena, &stand_in, settings, WORDS("CARGO", "CARGO_PKG_*", "CARGO_MANIFEST_*"), listing);
    listing->jobs = jobs_of(command);
    listing->is_selection = has_option(command, FILTERS);
    return ok && check_ending(arena, command, captured, listing, error);
}

const Runner cargo_runner = {"cargo", is_its_command, list, .failure_status = 101, .runs_suites = true};
