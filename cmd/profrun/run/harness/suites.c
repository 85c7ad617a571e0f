#include "run/harness/suites.h"

#include "base/files.h"
#include "profile/values.h"

#define HOOK(...) \
    { \
        __VA_ARGS__ \
    }
#define BODY(name, shape) HOOK(name, shape, STEP_BEGIN, .at_exit = STEP_END)
#define HOOKS(...) ((const Hook[]){__VA_ARGS__, {0}})
#define MAIN HOOK("main", "^main$", .habits = TAKES_ARGUMENTS)
#define CLOCK(name) HOOK(name, .habits = READS_CLOCK)
#define CLOCKS \
    CLOCK("clock_gettime"), CLOCK("gettimeofday"), CLOCK("clock"), CLOCK("getrusage"), \
        CLOCK("std::chrono::*_clock::now"), CLOCK("std::time::Instant::now"), CLOCK("std::time::Instant::elapsed"), \
        CLOCK("std::time::SystemTime::now"), CLOCK("std::time::SystemTime::elapsed")
#define MEASUREMENT "<* as criterion::measurement::Measurement>"
#define REGEX_SYNTAX ".[\\()*+?{|^$"

#define CATCH2_SYNTAX \
    .filter = {"", ",", "", "\\,[]*~\"#-", .unknown = ""}, .read_names = read_catch2, .reenters = true, \
    .to_seed = "--rng-seed 1", .announcement = {" s: ", "\n"}, .variables = "TEST_TOTAL_SHARDS TEST_SHARD_INDEX", \
    .options = { \
        .filters = "-f --input-file --shard-count --shard-index", \
        .narrowing = "", \
        .variables = "TESTBRIDGE_TEST_ONLY", \
        .overridden = \
            "--order -o --out -r --reporter -v --verbosity -d --durations --skip-benchmarks --allow-running-no-tests", \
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
        .hooks = HOOKS(
            {"benchmark::State::StartKeepRunning", NULL, STEP_BEGIN, STEP_RESTART, "benchmarks are missed",
             .habits = HIDES_CLOCK},
            {"benchmark::State::FinishKeepRunning", NULL, STEP_END, .if_inlined = "benchmarks never end"},
            {"benchmark::State::PauseTiming", NULL, STEP_PAUSE, STEP_NONE, "paused code counts", .habits = HIDES_CLOCK},
            {"benchmark::State::ResumeTiming", NULL, STEP_NONE, STEP_RESUME, "what follows it is missed",
             .habits = HIDES_CLOCK},
            {"benchmark::State::State", .habits = TAKES_ITERATIONS},
            {"benchmark::State::SetIterationTime", .habits = TAKES_TIME}, CLOCKS, MAIN),
        .to_list = "--benchmark_list_tests=true",
        .to_run = "--benchmark_min_time=0 --benchmark_format=console --benchmark_color=false",
        .announcement = {"\n", " "},
        .variables = "BENCHMARK_ENABLE_RANDOM_INTERLEAVING BENCHMARK_MIN_WARMUP_TIME BENCHMARK_DRY_RUN "
                     "BENCHMARK_LIST_TESTS BENCHMARK_REPORT_AGGREGATES_ONLY BENCHMARK_DISPLAY_AGGREGATES_ONLY",
        .filter = {"--benchmark_filter=^(", "|", ")$", REGEX_SYNTAX, .unknown = ""},
        .options = {"--benchmark_filter", "",
                    "--benchmark_min_warmup_time --benchmark_enable_random_interleaving --benchmark_dry_run "
                    "--benchmark_list_tests --benchmark_report_aggregates_only --benchmark_display_aggregates_only",
                    .valued = "", .variables = "BENCHMARK_FILTER"},
        .read_names = read_lines,
        .failure = "ERROR OCCURRED: '",
        .skipping = "SKIPPED: '",
        .benchmarks = &(const Benchmarks){.to_repeat = "--benchmark_repetitions=",
                                          .timing = TIMED_BY_CLOCK,
                                          .times_itself = "/manual_time/",
                                          .fixes_iterations = "/iterations:",
                                          .runs_by_clock = "/min_time: /min_warmup_time:",
                                          .runs_again = "/repeats:"},
    },
    {
        .name = "googletest",
        .sign = {.name = "TestBody", .shape = "_Test::TestBody$|gtest_suite_.*::TestBody$"},
        .hooks = HOOKS(BODY("TestBody", "::TestBody$"), MAIN),
        .to_list = "--gtest_list_tests",
        .to_run = "--gtest_repeat=1 --gtest_color=no --gtest_shuffle=0 --gtest_brief=0",
        .announcement = {"[ RUN      ] ", "\n"},
        .variables = "GTEST_TOTAL_SHARDS GTEST_SHARD_INDEX GTEST_LIST_TESTS",
        .may_ignore = is_disabled_in_googletest,
        .filter = {"--gtest_filter=", ":", "", "", .unknown = "*:-"},
        .options = {"--gtest_filter", "--gtest_flagfile", "--gtest_list_tests", .valued = "",
                    .variables = "GTEST_FILTER GTEST_FLAGFILE TESTBRIDGE_TEST_ONLY"},
        .read_names = read_googletest,
        .skipping = "[  SKIPPED ]",
    },
    {
        .name = "doctest",
        .sign = {.name = "*DOCTEST_ANON_*"},
        .hooks = HOOKS(BODY("*DOCTEST_ANON_*", "DOCTEST_ANON_(FUNC|TMP|PROXY)_[0-9]+$"),
                       {"*DOCTEST_ANON_CLASS_*::f", "_CLASS_[0-9]+::f$", STEP_RESTART, .at_exit = STEP_PAUSE}, MAIN),
        .to_list = "--dt-list-test-cases --dt-reporters=xml",
        .to_run = "--dt-duration=true",
        .announcement = {" s: ", "\n"},
        .filter = {"--dt-test-case=", ",", "", "\\,", .unknown = ""},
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
        .hooks = HOOKS(BODY("CATCH2_INTERNAL_*", "CATCH2_INTERNAL_(TEMPLATE_)?TEST_[0-9]+(::test)?$"), MAIN),
        .to_list = "--list-tests --verbosity quiet --order decl",
        .to_run = "--order decl --durations yes --skip-benchmarks --allow-running-no-tests",
        CATCH2_SYNTAX,
    },
    {
        .name = "catch2",
        .sign = {.name = "*C_A_T_C_H_*T_E_S_T_*"},
        .hooks = HOOKS(BODY("*C_A_T_C_H_*", "_T_E_S_T_(F_U_N_C_)?_*[0-9]+(::test)?$"), MAIN),
        .to_list = "--list-test-names-only --order decl",
        .to_run = "--order decl --durations yes",
        CATCH2_SYNTAX,
        .unsteady = "Catch::Benchmark::Benchmark::run",
        .if_unsteady = "the suite has a BENCHMARK, which Catch2 version 2 repeats by the clock, so the count of a test "
                       "with one varies; leave those out with a filter such as '~[!benchmark]'",
    },
    {
        .name = "libtest",
        .sign = {.name = "test::test_main*"},
        .hooks = HOOKS(BODY("test::__rust_begin_short_backtrace", NULL), MAIN),
        .to_list = "--list --format terse",
        .to_run = "--test-threads 1",
        .announcement = {"test ", " "},
        .variables = "RUST_TEST_SHUFFLE RUST_TEST_SHUFFLE_SEED",
        .filter = {"--exact", NULL, "", "", .unknown = ""},
        .options = {"--exact --skip", "",
                    "--bench --test --list --test-threads --format -q --quiet --shuffle --shuffle-seed",
                    "--skip --test-threads --format --logfile --color --shuffle-seed -Z", .has_operands = true},
        .read_names = read_libtest,
        .to_list_ignored = "--ignored",
        .runs_ignored = "--ignored --include-ignored",
        .has_thread_for_test = true,
    },
    {
        .name = "criterion",
        .sign = {.name = "criterion::bencher::*Bencher::iter*"},
        .hooks = HOOKS(
            {"criterion::bencher::*Bencher::iter*", "::iter[a-z_]*$", STEP_BEGIN, STEP_END, .habits = HOLDS_ITERATIONS},
            {MEASUREMENT "::start", NULL, STEP_NONE, STEP_RESTART, .habits = READS_CLOCK},
            {MEASUREMENT "::end", NULL, STEP_PAUSE, .habits = READS_CLOCK}, CLOCKS, MAIN),
        .to_list = "--list --bench",
        .to_run = "--test",
        .announcement = {"Testing ", "\n"},
        .filter = {"^(", "|", ")$", REGEX_SYNTAX, "", .longest = 100},
        .options = {"--exact", "", "--bench --test --list --profile-time",
                    "-b --baseline --baseline-lenient -c --color --confidence-level --format --load-baseline "
                    "--measurement-time --noise-threshold --nresamples --output-format --plotting-backend "
                    "--profile-time -s --save-baseline --sample-size --significance-level --warm-up-time",
                    .has_operands = true},
        .read_names = read_criterion,
        .variables = "CRITERION_HOME=target/criterion", /* or each process would ask cargo where that is */
        .benchmarks = &(const Benchmarks){.timing = TIMED_BY_INNER_CLOCK},
    },
    {
        .name = "cmocka",
        .sign = {.name = "_cmocka_run_group_tests"},
        .hooks = HOOKS({"_cmocka_run_group_tests",
                        .enrolment = {.group = 1, .rows = 2, .count = 3, .row_size = 40, .state_at = 32}}),
        .names_tests = true,
        .has_groups = true,
    },
    {
        /* Unity's script writes a runner that calls every function with such a name. */
        .name = "unity",
        .sign = {.name = "resetTest"},
        .hooks = HOOKS(BODY("test*", "^test"), BODY("spec*", "^spec"), BODY("should*", "^should")),
        .names_tests = true,
    },
    {
        .name = "unity",
        .sign = {.name = "UnityBegin"},
        .hooks =
            HOOKS({"UnityDefaultTestRun", .if_inlined = "tests are missed", .enrolment = {.function = 1, .name = 2}},
                  {"UnityTestRunner", .if_inlined = "tests are missed", .enrolment = {.function = 2, .name = 4}}),
        .names_tests = true,
    },
    {
        .name = "check",
        .sign = {.name = "_tcase_add_test"},
        .hooks = HOOKS({"_tcase_add_test", .if_inlined = "tests are missed",
                        .enrolment = {.rows = 2, .row_size = 32, .is_early = true}}),
        .variables = "CK_TIMEOUT_MULTIPLIER=40",
        .names_tests = true,
    },
};

Strings suite_names(Arena *arena)
{
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(suites); i++)
        strings_add_once(arena, &names, suites[i].name);
    return names;
}

bool is_documentation_test(const char *path)
{
    return equal(path_base(path), "rust_out");
}

/* A program may link a C suite's library only for its mocks. So the C suites come last in the table, and are ignored if
 * another suite was found. */
bool suite_find(Arena *arena, LocatedText name, const Program *program, const Suite **suite, Error *error)
{
    bool is_auto = same_key(name.text, "auto");
    *suite = NULL;
    for (const Suite *row = suites; row < suites + COUNT_OF(suites); row++) {
        if (!(is_auto || same_key(name.text, row->name)) || (*suite && row->names_tests) ||
            !hook_entries(arena, program->objects, &row->sign).count)
            continue;
        if (*suite)
            return FAIL_AT(error, name.place, "%s has both %s and %s in it; say which it runs, as with --harness %s",
                           program->name, (*suite)->name, row->name, row->name);
        *suite = row;
    }
    return true;
}
