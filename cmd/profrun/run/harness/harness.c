#include "run/harness/harness.h"

#include "base/files.h"
#include "base/spelling.h"
#include "launch/environment.h"
#include "profile/values.h"

/* Far below Linux's limit on an argument, and libstdc++'s on a regular expression. */
enum { MAX_FILTER_LENGTH = 30000 };

static bool is_under_cargo(void)
{
    return getenv("CARGO") && getenv("CARGO_MANIFEST_DIR");
}

bool harness_passes_over(const Profile *profile, Strings command)
{
    return profile->harness.text && command.count && is_under_cargo() && equal(path_base(command.items[0]), "rust_out");
}

static Strings regions_that_name_code(Arena *arena, const Profile *profile)
{
    Strings names = {0};
    EACH (region, profile->regions)
        if (region_kind(region) != REGION_PROGRAM)
            PUSH(arena, names, region->name.text);
    return names;
}

static bool fail_on_no_suite(Arena *arena, const Profile *profile, const Program *program, Error *error)
{
    const char *name = profile->harness.text;
    const char *cause = !program->executable ? "it is a script; name the suite's own program"
                        : program->executable->is_stripped
                            ? "it is stripped, and profrun needs its symbols"
                            : format(arena, "profrun knows %s; for another, use `each`", suite_names(arena));
    return FAIL_AT(error, profile->harness.place, "%s has no tests of %s: %s", program->name,
                   same_key(name, "auto") ? "a known suite" : name, cause);
}

static bool check_keys(const Harness *harness, const RunOptions *options, Error *error)
{
    const Profile *profile = &harness->setup.profile;
    const char *key = profile->cases.count || options->cases.count                        ? "cases"
                      : profile->separate                                                 ? "separate"
                      : profile->start == START_AT_FUNCTION || profile->start == START_NO ? "instr-atstart"
                                                                                          : NULL;
    if (key)
        return FAIL_AT(error, profile->harness.place, "`harness` cannot be used with `%s`", key);
    return harness->setup.engine->sees_tests || FAIL_AT(error, profile->harness.place,
                                                        "the %s engine cannot tell a suite's tests apart; only "
                                                        "profgrind and callgrind can\n  to make a region of each "
                                                        "test's function, use `each`",
                                                        harness->setup.engine->name);
}

static void set_default(Arena *arena, Harness *harness, const char *setting)
{
    Strings *environment = &harness->setup.program.environment;
    const char *name = copy_bytes(arena, setting, strcspn(setting, "="));
    if (!environment_get(*environment, name) && !strings_contain(harness->setup.profile.env, name))
        environment_apply(arena, environment, setting);
}

/* The main thread allocates while the test's begins, and in one arena, whichever came first would change the count. */
static void unpin_arenas(Arena *arena, Setup *setup)
{
    setup->profile.keeps_arenas = true;
    setup->program.environment = environment_for(arena, &setup->profile, NULL);
}

/* Finding a library's function can cost more than all of a small benchmark, and a thread that spins would count. */
static void set_variables(Arena *arena, Harness *harness)
{
    if (harness->suite->has_thread_for_test)
        unpin_arenas(arena, &harness->setup);
    if (harness->setup.profile.reproducible == UNSET) {
        set_default(arena, harness, "LD_BIND_NOW=1");
        set_default(arena, harness, "OMP_WAIT_POLICY=passive");
    }
    if (harness->suite->variable)
        set_default(arena, harness, harness->suite->variable);
}

/* A region of the profile that is named like a test only gives that its limits. */
static void replace_regions(Arena *arena, Harness *harness)
{
    Region tests = {.name.text = harness->suite->name, .hooks = harness->suite->hooks};
    EACH (region, harness->setup.profile.regions)
        for (size_t i = 0; region_kind(region) == REGION_PROGRAM && i < region->limits.count; i++)
            PUSH(arena, tests.limits, region->limits.items[i]);
    harness->setup.profile.regions = (Regions){0};
    harness->setup.profile.chosen = (Strings){0};
    PUSH(arena, harness->setup.profile.regions, tests);
}

static const ListedTest *find_test(ListedTests tests, const char *name, Spelling *spelling)
{
    EACH (test, tests)
        if (equal(test->name, name))
            return test;
    EACH (test, tests)
        spelling_offer(spelling, test->name);
    return NULL;
}

static void advise(Arena *arena, const Profile *profile, ListedTests tests, Harness *harness)
{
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
    EACH (region, profile->regions) {
        Spelling spelling = {.wanted = region->name.text};
        if (region_kind(region) == REGION_PROGRAM && region->limits.count && !harness->is_selection &&
            !profile->is_lenient && !find_test(tests, region->name.text, &spelling))
            WARN(arena, harness->caveats, NOTE_NAME,
                 "the suite has no test named '%s', so that region's limits hold nothing%s", region->name.text,
                 spelling_hint(arena, &spelling));
    }
    if (suite->unsteady && !harness->is_selection &&
        entries_of_symbols(arena, harness->setup.program.objects, suite->unsteady).count)
        WARN(arena, harness->caveats, NOTE_INEXACT, "%s", suite->if_unsteady);
}

/* A name that is no test's may be a pattern. */
static bool apply_names(Arena *arena, const Profile *profile, ListedTests *tests, Error *error)
{
    Table known = TABLE(Name, Name), chosen = TABLE(Name, Name);
    EACH (test, *tests)
        table_add(arena, &known, &test->name);
    EACH (name, profile->chosen) {
        bool is_found = table_get(&known, &(Name){intern(*name)}) != NULL,
             is_pattern = !is_found && !profile->is_lenient;
        Spelling spelling = {.wanted = *name};
        table_add(arena, &chosen, &(Name){intern(*name)});
        for (const ListedTest *test = tests->items; is_pattern && test < tests->items + tests->count; test++)
            if (glob_match(*name, test->name)) {
                table_add(arena, &chosen, &test->name);
                is_found = true;
            }
        if (is_pattern && !is_found && !is_under_cargo() && !find_test(*tests, *name, &spelling))
            return FAIL(error, "the suite has no test named '%s'%s\n  `profrun check` lists them all", *name,
                        spelling_hint(arena, &spelling));
    }
    KEEP_THOSE(*tests, test, !profile->chosen.count || table_get(&chosen, &test->name));
    return true;
}

static Batches make_batches(Arena *arena, const Harness *harness, ListedTests tests, Ordinal shard)
{
    Batches batches = {0};
    size_t shared = 0, length = MAX_FILTER_LENGTH;
    for (size_t i = shard.is_set ? (size_t)shard.index - 1 : 0; i < tests.count; i += shard.is_set ? shard.size : 1) {
        const ListedTest *test = &tests.items[i];
        bool is_alone = harness->setup.profile.one_process != YES || needs_own_process(harness->suite, test);
        if (is_alone || length >= MAX_FILTER_LENGTH)
            PUSH(arena, batches, (ListedTests){0});
        if (!is_alone && length >= MAX_FILTER_LENGTH) {
            shared = batches.count - 1;
            length = 0;
        }
        length += is_alone ? 0 : strlen(test->own_name) + 1;
        ListedTests *batch = AT(batches, is_alone ? batches.count - 1 : shared);
        PUSH(arena, *batch, *test);
    }
    return batches;
}

static bool choose_batches(Arena *arena, const Profile *profile, const RunOptions *options, Harness *harness,
                           Error *error)
{
    ListedTests tests;
    if (!suite_command_open(arena, harness->suite, &harness->setup.job, &harness->command, error) ||
        !list_tests(&harness->command, &tests, error))
        return false;
    harness->is_selection = harness->command.is_filtered || profile->chosen.count || is_under_cargo();
    advise(arena, profile, tests, harness);
    if (!apply_names(arena, profile, &tests, error))
        return false;
    harness->batches = make_batches(arena, harness, tests, options->shard);
    harness->is_idle = tests.count == 0 && is_under_cargo() && !profile->is_lenient;
    return tests.count || harness->is_idle || profile->is_lenient ||
           FAIL_WITH(error, STATUS_EMPTY_REGION, "%s lists no tests%s, so there is nothing to measure",
                     harness->setup.program.name, harness->command.is_filtered ? " with that filter" : "");
}

bool harness_open(Arena *arena, const Profile *profile, const RunOptions *options, Harness *harness, Error *error)
{
    *harness = (Harness){0};
    Setup *setup = &harness->setup;
    if (!profile->harness.text)
        return true;
    if (!setup_open(arena, profile, NULL, options, setup, error) ||
        !suite_find(arena, profile->harness, &setup->program, &harness->suite, error))
        return false;
    Strings others = regions_that_name_code(arena, profile);
    if (!harness->suite)
        return ((others.count || is_under_cargo()) && same_key(profile->harness.text, "auto")) ||
               fail_on_no_suite(arena, profile, &setup->program, error);
    if (!check_keys(harness, options, error))
        return false;
    set_variables(arena, harness);
    if (!choose_batches(arena, profile, options, harness, error))
        return false;
    if (others.count && !options->is_quiet && !harness->is_idle)
        options->say(format(arena, "%s is a suite, so its tests are measured, and not the profile's %s",
                            setup->program.name, join_some(arena, others, 5)));
    replace_regions(arena, harness);
    return harness->is_idle || setup_find_targets(setup, error);
}

bool harness_plan(Harness *harness, ListedTests batch, Error *error)
{
    Job *job = &harness->setup.job;
    job->tests = &harness->planned;
    job->input = job->input ? job->input : "/dev/null";
    return choose_tests(&harness->command, batch, &job->command, &harness->planned, error) &&
           setup_plan(&harness->setup, error);
}

void harness_close(Harness *harness)
{
    setup_close(&harness->setup);
}
