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

void measurement_rename(Measurement *measurement, Result *result, const char *name)
{
    EACH (caveat, measurement->caveats)
        caveat->region = equal_or_null(caveat->region, result->name) ? name : caveat->region;
    result->measured_as = result->name;
    result->name = name;
}
