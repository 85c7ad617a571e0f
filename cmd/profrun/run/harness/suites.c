#include "run/harness/suites.h"

#include "base/spelling.h"
#include "profile/values.h"

static Strings read_lines(Arena *arena, Strings lines, Strings arguments)
{
    (void)arena, (void)arguments;
    return lines;
}

/* A line for each test suite, and an indented one for each of its tests. Either may end in a comment. */
static Strings read_googletest(Arena *arena, Strings lines, Strings arguments)
{
    Strings names = {0};
    const char *suite = "";
    EACH (line, lines) {
        const char *comment = strstr(*line, "  # "),
                   *text = comment ? copy_bytes(arena, *line, comment - *line) : *line;
        if (!starts_with(text, "  ")) {
            suite = text;
            continue;
        }
        const char *name = format(arena, "%s%s", suite, text + 2);
        bool is_disabled = starts_with(name, "DISABLED_") || strstr(name, "/DISABLED_") || strstr(name, ".DISABLED_");
        if (ends_with(suite, ".") && (!is_disabled || strings_contain(arguments, "--gtest_also_run_disabled_tests")))
            PUSH(arena, names, name);
    }
    return names;
}

static Strings read_doctest(Arena *arena, Strings lines, Strings arguments)
{
    (void)arena, (void)arguments;
    KEEP_THOSE(lines, line, !starts_with(*line, "[doctest] "));
    return lines;
}

/* It quotes a name that would be a comment in a file of names. */
static Strings read_catch2(Arena *arena, Strings lines, Strings arguments)
{
    (void)arguments;
    EACH (line, lines)
        if (starts_with(*line, "\"#") && ends_with(*line, "\""))
            *line = copy_bytes(arena, *line + 1, strlen(*line) - 2);
    return lines;
}

/* "NAME: KIND" */
static Strings names_of_kinds(Arena *arena, Strings lines, const char *kinds)
{
    Strings names = {0}, wanted = split(arena, kinds, ' ');
    EACH (line, lines) {
        const char *colon = strrchr(*line, ':');
        if (colon && colon[1] == ' ' && strings_contain(wanted, colon + 2))
            PUSH(arena, names, copy_bytes(arena, *line, colon - *line));
    }
    return names;
}

static Strings read_libtest(Arena *arena, Strings lines, Strings arguments)
{
    bool skips_tests = strings_contain(arguments, "--bench") && !strings_contain(arguments, "--test");
    return names_of_kinds(arena, lines, skips_tests ? "benchmark" : "test benchmark");
}

static Strings read_criterion(Arena *arena, Strings lines, Strings arguments)
{
    (void)arguments;
    return names_of_kinds(arena, lines, "bench benchmark");
}

#define BODY(name, shape) \
    { \
        name, shape, STEP_BEGIN, STEP_END, NULL \
    }
#define HOOKS(...) ((const Hook[]){__VA_ARGS__, {0}})
#define REGEX_SYNTAX ".[\\()*+?{|^$"

#define CATCH2_SYNTAX \
    .filter = {"", ",", "", "\\,[]*~\"#-", ""}, .read_names = read_catch2, .reenters = true, \
    .options = { \
        .filters = "-f --input-file --shard-count --shard-index", \
        .narrowing = "", \
        .variables = "TESTBRIDGE_TEST_ONLY TEST_TOTAL_SHARDS", \
        .overridden = "--order -o --out -r --reporter -v --verbosity", \
        .valued = "-o --out -r --reporter -n --name -x --abortx -w --warn -d --durations -D --min-duration -f " \
                  "--input-file -c --section -g --generator-index -p --path-filter -v --verbosity --order --rng-seed " \
                  "--use-colour --colour-mode --wait-for-keypress --benchmark-samples --benchmark-resamples " \
                  "--benchmark-confidence-interval --benchmark-warmup-time --shard-count --shard-index " \
                  "--premature-exit-guard-file", \
        .has_operands = true}

/* Rows of one name are versions of one suite. */
static const Suite suites[] = {
    {
        .name = "google-benchmark",
        .sign = {.name = "benchmark::State::StartKeepRunning"},
        .hooks = HOOKS({"benchmark::State::StartKeepRunning", NULL, STEP_NONE, STEP_BEGIN, "benchmarks are missed"},
                       {"benchmark::State::FinishKeepRunning", NULL, STEP_END, STEP_NONE, "benchmarks never end"},
                       {"benchmark::State::PauseTiming", NULL, STEP_PAUSE, STEP_NONE, "paused code counts"},
                       {"benchmark::State::ResumeTiming", NULL, STEP_NONE, STEP_RESUME, "what follows it is missed"}),
        .to_list = "--benchmark_list_tests=true",
        .to_run = "--benchmark_min_time=0 --benchmark_repetitions=1 --benchmark_format=console",
        .filter = {"--benchmark_filter=^(", "|", ")$", REGEX_SYNTAX, ""},
        .options = {"--benchmark_filter", "",
                    "--benchmark_min_warmup_time --benchmark_enable_random_interleaving --benchmark_dry_run",
                    .valued = "", .variables = "BENCHMARK_FILTER"},
        .read_names = read_lines,
        .failure = "ERROR OCCURRED: '",
        .skipping = "SKIPPED: '",
        .iterations = "/iterations:",
        .threads = "/threads:",
        .repetitions = "/min_time: /min_warmup_time: /repeats:",
    },
    {
        .name = "googletest",
        .sign = {.name = "TestBody", .shape = "_Test::TestBody$|gtest_suite_.*::TestBody$"},
        .hooks = HOOKS(BODY("TestBody", "::TestBody$")),
        .to_list = "--gtest_list_tests",
        .to_run = "--gtest_repeat=1 --gtest_color=no",
        .filter = {"--gtest_filter=", ":", "", "", "*:-"},
        .options = {"--gtest_filter", "--gtest_flagfile", "--gtest_shuffle --gtest_repeat --gtest_brief", .valued = "",
                    .variables = "GTEST_FILTER GTEST_FLAGFILE GTEST_TOTAL_SHARDS TESTBRIDGE_TEST_ONLY"},
        .read_names = read_googletest,
        .skipping = "[  SKIPPED ]",
    },
    {
        .name = "doctest",
        .sign = {.name = "*DOCTEST_ANON_*"},
        .hooks = HOOKS(BODY("*DOCTEST_ANON_*", "DOCTEST_ANON_(FUNC|TMP|PROXY)_[0-9]+$"),
                       {"*DOCTEST_ANON_CLASS_*::f", "_CLASS_[0-9]+::f$", STEP_RESTART, STEP_PAUSE, NULL}),
        .to_list = "--dt-list-test-cases",
        .to_run = "",
        .filter = {"--dt-test-case=", ",", "", "\\,", ""},
        .options = {"-tc --test-case -dt-tc --dt-tc --dt-test-case -f --first --dt-first -l --last --dt-last",
                    "-tce --test-case-exclude -ts --test-suite -tse --test-suite-exclude -sf --source-file -sfe "
                    "--source-file-exclude --dt-test-case-exclude --dt-test-suite --dt-test-suite-exclude "
                    "--dt-source-file --dt-source-file-exclude",
                    "-o --out --dt-out -r --reporters --dt-reporters", .valued = ""},
        .read_names = read_doctest,
        .reenters = true,
    },
    {
        .name = "catch2",
        .sign = {.name = "CATCH2_INTERNAL_*TEST_*"},
        .hooks = HOOKS(BODY("CATCH2_INTERNAL_*", "CATCH2_INTERNAL_(TEMPLATE_)?TEST_[0-9]+(::test)?$")),
        .to_list = "--list-tests --verbosity quiet --order decl",
        .to_run = "--order decl --rng-seed 1 --skip-benchmarks --allow-running-no-tests",
        CATCH2_SYNTAX,
    },
    {
        .name = "catch2",
        .sign = {.name = "*C_A_T_C_H_*T_E_S_T_*"},
        .hooks = HOOKS(BODY("*C_A_T_C_H_*", "_T_E_S_T_(F_U_N_C_)?_*[0-9]+(::test)?$")),
        .to_list = "--list-test-names-only --order decl",
        .to_run = "--order decl --rng-seed 1",
        CATCH2_SYNTAX,
        .unsteady = "Catch::Benchmark::Benchmark::run",
        .if_unsteady = "the suite has a BENCHMARK, which Catch2 version 2 repeats by the clock, so the count of a test "
                       "with one varies; leave those out with a filter such as '~[!benchmark]'",
    },
    {
        .name = "libtest",
        .sign = {.name = "test::test_main*"},
        .hooks = HOOKS(BODY("test::__rust_begin_short_backtrace", NULL)),
        .to_list = "--list --format terse",
        .to_run = "--test-threads 1",
        .filter = {"--exact", NULL, "", "", ""},
        .options = {"--exact --skip", "", "--bench --test --test-threads --format -q --quiet --shuffle --shuffle-seed",
                    "--skip --test-threads --format --logfile --color --shuffle-seed -Z", .has_operands = true},
        .read_names = read_libtest,
        .to_list_ignored = "--ignored",
        .runs_ignored = "--ignored --include-ignored",
        .has_thread_for_test = true,
    },
    {
        .name = "criterion",
        .sign = {.name = "criterion::bencher::*Bencher::iter*"},
        .hooks = HOOKS(BODY("criterion::bencher::*Bencher::iter*", "::iter[a-z_]*$"),
                       {"criterion::measurement::WallTime::start", NULL, STEP_NONE, STEP_RESTART,
                        "the set-up of iter_batched counts"},
                       {"criterion::measurement::WallTime::end", NULL, STEP_PAUSE, STEP_NONE, NULL}),
        .to_list = "--list --bench",
        .to_run = "--test",
        .filter = {"^(", "|", ")$", REGEX_SYNTAX, ""},
        .options = {"--exact", "", "--bench --test --profile-time",
                    "-b --baseline --baseline-lenient -c --color --confidence-level --format --load-baseline "
                    "--measurement-time --noise-threshold --nresamples --output-format --plotting-backend "
                    "--profile-time -s --save-baseline --sample-size --significance-level --warm-up-time",
                    .has_operands = true},
        .read_names = read_criterion,
        .variable = "CRITERION_HOME=target/criterion", /* or each process would ask cargo where that is */
    },
};

const char *suite_names(Arena *arena)
{
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(suites); i++)
        strings_add_once(arena, &names, suites[i].name);
    return join(arena, names, ", ");
}

bool suite_check_name(Arena *arena, LocatedText name, Error *error)
{
    Spelling spelling = {.wanted = name.text};
    for (size_t i = 0; i < COUNT_OF(suites); i++) {
        if (same_key(name.text, suites[i].name) || same_key(name.text, "auto"))
            return true;
        spelling_offer(&spelling, suites[i].name);
    }
    return FAIL_AT(error, name.place, "no harness '%s'; there are: auto, %s%s", name.text, suite_names(arena),
                   spelling_hint(arena, &spelling));
}

bool suite_find(Arena *arena, LocatedText name, const Program *program, const Suite **suite, Error *error)
{
    bool is_auto = same_key(name.text, "auto");
    *suite = NULL;
    for (const Suite *row = suites; row < suites + COUNT_OF(suites); row++) {
        if (!(is_auto || same_key(name.text, row->name)) || !hook_entries(arena, program->objects, &row->sign).count)
            continue;
        if (*suite)
            return FAIL_AT(error, name.place, "%s has both %s and %s in it; say which it runs, as with --harness %s",
                           program->name, (*suite)->name, row->name, row->name);
        *suite = row;
    }
    return true;
}
