#include "run/runners/discovered.h"

#include "run/runners/words.h"
#include "symbols/object.h"

#define FILTER "--gtest_filter="

/* Far below Linux's limit on an argument. */
enum { MAX_FILTER_LENGTH = 60000 };

/* The name of the one googletest test that the command runs. NULL for any other command, or if the test has ctest
 * properties that a joined command could not honour. */
static const char *discovered_name(const RunnerTest *test)
{
    const char *name = test->command.count > 1 ? after(test->command.items[1], FILTER) : NULL;
    const Expectation *expected = &test->expected;
    bool is_plain = !test->after.count && !test->is_fixture && !test->is_serial && !test->is_disabled &&
                    !test->locks.count && test->width <= 1 && !test->required_files.count &&
                    !needs_whole_run(expected) && !expected->has_skip_status && !expected->fail_patterns.count &&
                    (!expected->skip_patterns.count || strstr(expected->skip_patterns.items[0], "  SKIPPED "));
    return name && *name && is_plain && !strpbrk(name, "*?:-") ? name : NULL;
}

static const char *all_but_filter(Arena *arena, const RunnerTest *test)
{
    return format(arena, "%s\n%s\n%s\n%g",
                  shell_words(arena, without_options(arena, test->command, "--gtest_filter", false)),
                  test->cwd ? test->cwd : "", shell_words(arena, test->env), test->timeout);
}

static bool has_symbols(const char *path)
{
    SCRATCH(arena);
    Error ignored;
    Object *object = object_open(&arena, path, &ignored);
    bool has_any = object && !object->is_stripped;
    if (object)
        object_close(object);
    return has_any;
}

/* Joins to `first` the tests that follow it, as long as they differ only in their filter. Returns how many tests
 * `first` now covers. */
static size_t join_following(Arena *arena, RunnerTest *first, const RunnerTest *end, const bool *is_awaited)
{
    SCRATCH(scratch);
    const char *own = all_but_filter(&scratch, first);
    Text filter = {.arena = arena};
    Table prefixes = TABLE(Name, TestPrefix);
    for (const RunnerTest *test = first; test < end && filter.length < MAX_FILTER_LENGTH; test++) {
        const char *name = is_awaited[test - first] ? NULL : discovered_name(test);
        if (!name || table_get(&prefixes, &(Name){intern(name)}) || !equal(all_but_filter(&scratch, test), own))
            break;
        text_printf(&filter, "%s%s", prefixes.count ? ":" : FILTER, name);
        ((TestPrefix *)table_put(arena, &prefixes, &(Name){intern(name)}))->prefix = format(arena, "%s/", test->name);
    }
    if (prefixes.count < 2 || !has_symbols(first->command.items[0]))
        return 1;
    first->command.items[1] = text_string(&filter);
    first->name = format(arena, "%s, or one of the next %u", first->name, prefixes.count - 1);
    first->expected.skip_patterns.count = 0;
    first->prefixes = prefixes;
    first->width = INT32_MAX;
    return prefixes.count;
}

void join_discovered(Arena *arena, RunnerListing *listing)
{
    size_t count = listing->tests.count, kept = 0;
    RunnerTest *tests = listing->tests.items;
    bool *is_awaited = NEW(arena, bool, count + 1);
    int64_t *places = NEW(arena, int64_t, count + 1);
    EACH (test, listing->tests)
        EACH (index, test->after)
            is_awaited[*index] = true;
    for (size_t i = 0; i < count; kept++) {
        size_t joined = join_following(arena, &tests[i], tests + count, &is_awaited[i]);
        places[i] = (int64_t)kept;
        tests[kept] = tests[i];
        i += joined;
    }
    listing->tests.count = kept;
    EACH (test, listing->tests) {
        EACH (index, test->after)
            *index = places[*index];
        EACH (index, test->set_up)
            *index = places[*index];
    }
}
