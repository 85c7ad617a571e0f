#include "run/harness/enrolled_suite.h"

#include "run/harness/choice.h"

static bool list(Harness *harness, ListedTests *tests, Error *error)
{
    const char *prefix = harness->setup.profile.test_prefix;
    const char *name = *prefix ? copy_bytes(harness->arena, prefix, strlen(prefix) - 1) : harness->setup.program.name;
    (void)error;
    PUSH(harness->arena, *tests, (ListedTest){intern(name), "(each test that it runs)", .namesakes = 1});
    return true;
}

static Way first_way(const Harness *harness, const ListedTest *test)
{
    (void)harness, (void)test;
    return (Way){.placing = PLACED_ALONE};
}

static void divide(const Harness *harness, Batch waiting, size_t jobs, Batches *batches)
{
    (void)jobs;
    PUSH(harness->arena, *batches, waiting);
}

static bool plan(Harness *harness, Error *error)
{
    (void)error;
    harness->planned.is_named = true;
    return true;
}

typedef struct {
    Name name;
    size_t count;
} Namesakes;

/* A test's name is the runner's prefix, then the group and a slash if the suite has groups, and then the function. */
static Name without_group(const Harness *harness, const char *name)
{
    SCRATCH(arena);
    const char *prefix = harness->setup.profile.test_prefix, *slash = strchr(name + strlen(prefix), '/');
    return intern(slash && harness->suite->has_groups ? format(&arena, "%s%s", prefix, slash + 1) : name);
}

/* A test keeps its group in its name only if another group has a test of the same name. */
static const char *shortest_name(const Harness *harness, const Table *namesakes, const char *name)
{
    const Namesakes *known = table_get(namesakes, &(Name){without_group(harness, name)});
    return known && known->count == 1 ? known->name : name;
}

static void review(Harness *harness, const char *output, Measurement *measurement, Table *kept)
{
    Table namesakes = TABLE(Name, Namesakes);
    (void)output;
    harness->batch.tests.items[0].state->is_done = true;
    harness->batch.tests.items[0].state->has_begun = measurement->tests.count > 0;
    EACH (run, measurement->tests)
        ((Namesakes *)table_put(harness->arena, &namesakes, &(Name){without_group(harness, run->name)}))->count++;
    EACH (result, measurement->regions)
        measurement_move_to_test(harness->arena, measurement, result,
                                 intern(shortest_name(harness, &namesakes, test_of_result(result))));
    EACH (run, measurement->tests) {
        run->name = shortest_name(harness, &namesakes, run->name);
        if (is_test_chosen(&harness->setup.profile, run->name) &&
            is_in_shard(harness->options->shard, (size_t)(run - measurement->tests.items)))
            keep_test(harness, kept, run->name);
    }
}

const Driver enrolled_suite_driver = {list, first_way, divide, plan, review};
