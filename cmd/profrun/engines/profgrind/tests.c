#include "engines/profgrind/tests.h"

#include "base/clock.h"
#include "engines/profgrind/deferred.h"
#include "engines/profgrind/results.h"

bool tests_take_request(CountsReader *reader, CountedProcess *process, WantedTest wanted, Error *error)
{
    const TestBatch *batch = reader->job->tests;
    Strings command = reader->job->command;
    if (!batch->next)
        return plan_file_filter(reader->plan_file, FILTER_HERE, *AT(command, command.count - 1), error);
    const Test *test = batch->next(batch->self);
    process->only_forks = wanted.may_fork;
    reader->test_began = clock_now();
    FilterAction action = !test ? FILTER_NONE : wanted.may_fork ? FILTER_IN_CHILD : FILTER_HERE;
    return test_order_next_process(&reader->tests, wanted.has_last_passed, test, wanted.may_fork, error) &&
           plan_file_filter(reader->plan_file, action, test ? test->filter : "", error);
}

/* If a test's function is entered once for each section, the sections' results are added together. */
static bool keep_for_test(CountsReader *reader, Result measured, Error *error)
{
    Arena *arena = reader->job->arena;
    Results *results = &reader->measurement->regions;
    measured.case_name = reader->tests.run.name;
    measured.name = format(arena, "%s/%s", measured.case_name, measured.name);
    for (size_t i = results->count; i > 0 && results->items[i - 1].case_name == measured.case_name; i--)
        if (equal(results->items[i - 1].name, measured.name))
            return tally_move(&results->items[i - 1].tally, &measured.tally, error);
    PUSH(arena, *results, measured);
    return true;
}

/* Closes the regions of functions. With `are_kept` false their costs are dropped, as for calls that a fixture makes
 * outside any test. */
static bool close_functions(CountsReader *reader, bool are_kept, Error *error)
{
    for (size_t i = 1; i < reader->plan->regions.count; i++) {
        const ToolRegion *region = &reader->plan->regions.items[i];
        Result measured = {.name = region->target->region->name.text};
        if (region->is_of_real_calls)
            continue;
        if (!results_close_region(reader, i, &measured, error))
            return false;
        if (!are_kept || !tally_has_cost(&measured.tally))
            tally_release(&measured.tally);
        else if (!keep_for_test(reader, measured, error))
            return false;
    }
    return true;
}

static const char *name_of(CountsReader *reader, const TestEntry *entry)
{
    const char *name = (const char *)(entry + 1), *group = name + strlen(name) + 1;
    if (!*name)
        name = rows_function_name(&reader->naming, (uint32_t)entry->object, entry->address);
    return format(reader->job->arena, "%s%s%s%s", reader->job->profile->test_prefix, group, *group ? "/" : "", name);
}

bool tests_take_beginning(CountsReader *reader, CountedProcess *process, const TestEntry *entry, Error *error)
{
    const char *name = reader->job->tests->is_named ? name_of(reader, entry) : NULL;
    reader->test_began = name ? clock_now() : reader->test_began;
    /* The last test may have run in the process that has forked this one. */
    CountedProcess *first = table_get(&reader->processes, &(int64_t){reader->measurement->outcome.pid});
    return deferred_settle_heap(reader, process, true, error) &&
           (!first || deferred_settle_heap(reader, first, true, error)) &&
           (reader->tests.running || close_functions(reader, false, error)) &&
           test_order_begin(&reader->tests, entry->address, name, error);
}

bool tests_take_end(CountsReader *reader, CountedProcess *process, unsigned reports, Error *error)
{
    test_order_end(&reader->tests, reports);
    return reader->tests.running || !reader->job->tests->has_functions ||
           (deferred_settle_heap(reader, process, true, error) &&
            close_functions(reader, !test_order_is_over(&reader->tests), error));
}
