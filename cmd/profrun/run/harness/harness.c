#include "run/harness/harness.h"
#include "store/families.h"

#include <errno.h>
#include <sys/mman.h>

#include "base/files.h"
#include "launch/environment.h"
#include "profile/values.h"
#include "run/harness/choice.h"
#include "run/harness/enrolled_suite.h"
#include "run/harness/filtered_suite.h"
#include "run/harness/pytest.h"

enum { DEFAULT_WARM_UP = 1 };

/* cargo or nextest has started profrun, for one of a package's programs. */
static bool is_under_cargo(void)
{
    return (getenv("CARGO") && getenv("CARGO_MANIFEST_DIR")) || getenv("NEXTEST");
}

bool harness_passes_over(const Profile *profile, Strings command)
{
    return profile->harness.text && command.count && is_under_cargo() &&
           (is_documentation_test(command.items[0]) || strings_contain(command, "--list"));
}

static bool fail_on_no_suite(Arena *arena, const Profile *profile, const Program *program, Error *error)
{
    const char *name = profile->harness.text;
    const char *cause = !program->executable ? "it is a script; name the suite's own program"
                        : program->executable->is_stripped
                            ? format(arena, "it is stripped, and profrun needs its symbols%s",
                                     is_under_cargo() ? "; set `strip = false` in cargo's profile" : "")
                            : format(arena,
                                     "profrun knows ctest, meson test, cargo test, cargo bench, pytest, and the suites "
                                     "%s; for another, use `each`",
                                     join(arena, suite_names(arena), ", "));
    return FAIL_AT(error, profile->harness.place, "%s has no tests of %s: %s", program->name,
                   same_key(name, "auto") ? "a known suite" : name, cause);
}

/* cargo keeps its test programs in `deps`, and the others above that. */
static bool may_be_no_suite(Arena *arena, const Profile *profile, const Program *program)
{
    bool hides_tests = program->executable && program->executable->is_stripped &&
                       equal(path_base(path_folder(arena, program->path)), "deps");
    return profile->is_of_runner ||
           (same_key(profile->harness.text, "auto") &&
            (is_under_cargo() ? !hides_tests : regions_that_name_code(arena, profile).count > 0));
}

bool harness_check_keys(const Profile *profile, const RunOptions *options, Error *error)
{
    const char *key = profile->sizes.count                                                ? "sizes"
                      : profile->cases.count || options->cases.count                      ? "cases"
                      : profile->separate                                                 ? "separate"
                      : profile->start == START_AT_FUNCTION || profile->start == START_NO ? "instr-atstart"
                                                                                          : NULL;
    return !key || FAIL_AT(error, profile->harness.place, "`harness` cannot be used with `%s`", key);
}

static bool check_engine(const Harness *harness, Error *error)
{
    const Profile *profile = &harness->setup.profile;
    const Engine *engine = harness->setup.engine;
    const Benchmarks *benchmarks = harness->suite->benchmarks;
    if (!engine->sees_tests)
        return FAIL_AT(error, profile->harness.place,
                       "the %s engine cannot tell a suite's tests apart; only profgrind and callgrind can\n  to make a "
                       "region of each test's function, use `each`",
                       engine->name);
    const char *lack = harness->suite->names_tests ? "tell apart the tests"
                       : harness->has_functions    ? "measure a function in each test"
                       : benchmarks && !benchmarks->to_repeat && profile->warm_up > 0 ? "warm up the benchmarks"
                                                                                      : NULL;
    if (lack && !engine->steers_tests)
        return FAIL_AT(error, profile->harness.place, "the %s engine cannot %s of %s; only profgrind can", engine->name,
                       lack, harness->suite->name);
    EACH (region, profile->regions)
        if (harness->has_functions && region_kind(region) != REGION_FUNCTIONS && region_kind(region) != REGION_PROGRAM)
            return FAIL_AT(
                error, region->name.place,
                "region '%s' is a marker or a window; in each test, only functions and lines can be measured",
                region->name.text);
    return true;
}

static void choose_warm_up(Harness *harness)
{
    const Benchmarks *benchmarks = harness->suite->benchmarks;
    Profile *profile = &harness->setup.profile;
    bool is_possible = benchmarks && (benchmarks->to_repeat || harness->setup.engine->steers_tests);
    if (benchmarks && !is_possible && profile->warm_up < 0)
        WARN(harness->arena, harness->caveats, NOTE_INEXACT,
             "only profgrind can warm up the benchmarks of %s, so each figure is that of a first iteration; if that is "
             "meant, set `warm-up: 0`",
             harness->suite->name);
    profile->warm_up = !is_possible || harness->has_functions ? 0
                       : profile->warm_up < 0                 ? DEFAULT_WARM_UP
                                                              : profile->warm_up;
}

static void set_defaults(Setup *setup, const char *settings)
{
    Arena *arena = setup->job.arena;
    Strings *environment = &setup->program.environment, each = split(arena, settings ? settings : "", ' ');
    EACH (setting, each) {
        const char *name = copy_bytes(arena, *setting, strcspn(*setting, "="));
        if (equal(name, *setting) ||
            (!environment_get(*environment, name) && !strings_contain(setup->profile.env, name)))
            environment_apply(arena, environment, *setting);
    }
}

/* The lazy binding of one library function can cost more than all of a small benchmark, and an OpenMP thread that spins
 * while it waits would be counted. */
void set_steady_variables(Setup *setup, const char *others)
{
    set_defaults(setup, setup->profile.reproducible == UNSET ? "LD_BIND_NOW=1 OMP_WAIT_POLICY=passive" : NULL);
    set_defaults(setup, others);
}

/* If the main thread allocates while the test's thread starts, then with one malloc arena the count would depend on
 * which thread came first. So such a suite keeps its arenas. */
static void set_variables(Harness *harness)
{
    Setup *setup = &harness->setup;
    if (harness->suite->has_thread_for_test) {
        setup->profile.keeps_arenas = true;
        setup->program.environment = environment_for(harness->arena, &setup->profile, NULL);
    }
    set_steady_variables(setup, harness->suite->variables);
}

/* Replaces the profile's regions by one for the suite's tests, and any that are measured in each test. A region that is
 * named after a test only supplies that test's limits. */
static void replace_regions(Harness *harness)
{
    Profile *profile = &harness->setup.profile;
    Regions regions = {0};
    PUSH(harness->arena, regions, (Region){.name.text = harness->suite->name, .hooks = harness->suite->hooks});
    EACH (region, profile->regions) {
        for (size_t i = 0; region_kind(region) == REGION_PROGRAM && i < region->limits.count; i++)
            PUSH(harness->arena, regions.items[0].limits, region->limits.items[i]);
        if (harness->has_functions && region_kind(region) != REGION_PROGRAM)
            PUSH(harness->arena, regions, *region);
    }
    profile->regions = regions;
}

/* Whether the region names a family of tests, and has only growth limits, which are all that a family can have. */
static bool limits_family(const Region *region, ListedTests tests)
{
    EACH (limit, region->limits)
        if (limit->kind != LIMIT_GROWTH)
            return false;
    EACH (test, tests)
        if (is_family_of_test(region->name.text, test->name))
            return true;
    return false;
}

static void advise(Harness *harness, const Profile *profile, ListedTests tests)
{
    Arena *arena = harness->arena;
    const Suite *suite = harness->suite;
    Strings doubled = {0};
    EACH (test, tests)
        if (test->namesakes > 1)
            strings_add_once(arena, &doubled, test->own_name);
    if (doubled.count)
        WARN(arena, harness->caveats, NOTE_NAME,
             "several tests are named %s, so they are numbered by their order, and a comparison mixes them up if that "
             "changes; give each a name of its own",
             join_some_quoted(arena, doubled, 5));
    bool has_all = !harness->is_selection && !profile->is_lenient && !profile->is_of_runner &&
                   harness->driver != &enrolled_suite_driver;
    EACH (region, profile->regions) {
        const char *hint =
            has_all && region_kind(region) == REGION_PROGRAM && region->limits.count && !limits_family(region, tests)
                ? hint_at_test(arena, tests, region->name.text)
                : NULL;
        if (hint)
            WARN(arena, harness->caveats, NOTE_NAME,
                 "the suite has no test named '%s', so that region's limits are not checked%s", region->name.text,
                 hint);
    }
    if (suite->unsteady && !harness->is_selection &&
        entries_of_symbols(arena, harness->setup.program.objects, suite->unsteady).count)
        WARN(arena, harness->caveats, NOTE_INEXACT, "%s", suite->if_unsteady);
}

static bool share_states(Harness *harness, Error *error)
{
    void *states = mmap(NULL, (harness->tests.count + 1) * sizeof(TestState), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (states == MAP_FAILED)
        return FAIL(error, "cannot share memory with the tests' processes: %s", strerror(errno));
    harness->states = states;
    EACH (test, harness->tests) {
        test->state = &harness->states[test - harness->tests.items];
        test->state->way = harness->driver->first_way(harness, test);
    }
    return true;
}

static bool find_tests(Harness *harness, const Profile *profile, Error *error)
{
    ListedTests *tests = &harness->tests;
    bool is_one_of_many = is_under_cargo() || profile->is_of_runner;
    bool ok = harness->driver->list(harness, tests, error), is_filtered = harness->is_selection;
    harness->lists_none = tests->count == 0;
    if (!ok)
        return false;
    harness->is_selection |= profile->chosen.count || is_under_cargo();
    advise(harness, profile, *tests);
    if (harness->driver != &enrolled_suite_driver &&
        !choose_listed(harness->arena, profile, harness->options->shard, is_one_of_many, tests, error))
        return false;
    harness->is_idle = !tests->count && (profile->is_of_runner || (is_under_cargo() && !profile->is_lenient));
    if (harness->lists_none && !harness->is_idle && !profile->is_lenient)
        return FAIL_WITH(error, STATUS_EMPTY_REGION, "%s lists no tests%s, so there is nothing to measure",
                         harness->setup.program.name, is_filtered ? " with that filter" : "");
    return share_states(harness, error);
}

static bool find_suite(Harness *harness, const Profile *profile, Error *error)
{
    Setup *setup = &harness->setup;
    if (same_key(profile->harness.text, pytest_suite.name) ||
        (same_key(profile->harness.text, "auto") && !profile->is_of_runner && is_pytest_command(setup->job.command)))
        harness->suite = &pytest_suite;
    else if (!suite_find(harness->arena, profile->harness, &setup->program, &harness->suite, error))
        return false;
    if (!harness->suite)
        return may_be_no_suite(harness->arena, profile, &setup->program) ||
               fail_on_no_suite(harness->arena, profile, &setup->program, error);
    harness->driver = harness->suite == &pytest_suite ? &pytest_driver
                      : harness->suite->names_tests   ? &enrolled_suite_driver
                                                      : &filtered_suite_driver;
    return true;
}

/* Here -r names tests, so it must not select regions. Under a runner, a function may be missing from this program,
 * since another program may have it. */
static bool find_targets(Harness *harness, Error *error)
{
    Profile *profile = &harness->setup.profile;
    Strings chosen = profile->chosen;
    bool is_lenient = profile->is_lenient;
    replace_regions(harness);
    profile->chosen = (Strings){0};
    profile->is_lenient |= profile->is_of_runner && harness->has_functions;
    bool ok = setup_find_targets(&harness->setup, error);
    profile->is_lenient = is_lenient;
    profile->chosen = chosen;
    return ok;
}

bool harness_open(Arena *arena, const Profile *profile, const RunOptions *options, Harness *harness, Error *error)
{
    *harness = (Harness){arena, options, .jobs = (size_t)MAX(options->jobs, 1)};
    Setup *setup = &harness->setup;
    if (!profile->harness.text)
        return true;
    if (!setup_open(arena, profile, NULL, options, setup, error) || !find_suite(harness, profile, error))
        return false;
    if (!harness->suite)
        return true;
    Strings others = regions_that_name_code(arena, profile);
    harness->has_functions =
        others.count && (profile->has_functions_asked || profile->is_of_runner || harness->suite == &pytest_suite);
    if (!harness_check_keys(profile, options, error) || !check_engine(harness, error))
        return false;
    choose_warm_up(harness);
    set_variables(harness);
    if (!find_tests(harness, profile, error))
        return false;
    if (others.count && !harness->has_functions && !options->is_quiet && !harness->is_idle)
        options->say(format(arena, "%s is a suite, so its tests are measured, and not the profile's %s",
                            setup->program.name, join_some(arena, others, 5)));
    return harness->is_idle || find_targets(harness, error);
}

bool harness_plan(Harness *harness, Batch batch, Error *error)
{
    Job *job = &harness->setup.job;
    harness->batch = batch;
    harness->planned = (TestBatch){.has_functions = harness->has_functions};
    job->tests = &harness->planned;
    job->input = job->input ? job->input : "/dev/null";
    return harness->driver->plan(harness, error) && setup_plan(&harness->setup, error);
}

bool harness_plan_test(Harness *harness, ListedTest *test, Error *error)
{
    Way way = test->state->way;
    way.placing = PLACED_ALONE;
    return harness_plan(harness, (Batch){way, {test, 1, 0}}, error);
}

bool harness_has_seen_none(const Harness *harness)
{
    return harness->driver == &enrolled_suite_driver && !AT(harness->tests, 0)->state->has_begun;
}

void harness_close(Harness *harness)
{
    if (harness->states)
        munmap(harness->states, (harness->tests.count + 1) * sizeof(TestState));
    harness->states = NULL;
    setup_close(&harness->setup);
}
