#include "engines/measurement.h"

void measurement_note_beginning(Measurement *measurement, const char *where, const char *why)
{
    if (measurement->began_at)
        return;
    measurement->began_at = where;
    measurement->began_because = why;
}

void measurement_release(Measurement *measurement)
{
    EACH (region, measurement->regions)
        costs_release(&region->tally.costs);
}

const char *test_of_result(const Result *result)
{
    return result->case_name ? result->case_name : result->name;
}

void measurement_drop(Measurement *measurement, const Table *names)
{
    EACH (result, measurement->regions)
        if (table_get(names, &(Name){intern(result->name)}))
            tally_release(&result->tally);
    KEEP_THOSE(measurement->regions, result, !table_get(names, &(Name){intern(result->name)}));
    KEEP_THOSE(measurement->caveats, caveat, !caveat->region || !table_get(names, &(Name){intern(caveat->region)}));
}

void measurement_move_to_test(Arena *arena, Measurement *measurement, Result *result, Name test)
{
    const char *name = result->case_name ? format(arena, "%s/%s", test, result_own_name(result)) : test;
    EACH (caveat, measurement->caveats)
        if (equal_or_null(caveat->region, result->name)) {
            caveat->text = replaced(arena, caveat->text, format(arena, "region '%s'", result->name),
                                    format(arena, "region '%s'", name));
            caveat->region = name;
        }
    result->measured_as = result->name;
    result->name = name;
    result->case_name = result->case_name ? test : NULL;
}
