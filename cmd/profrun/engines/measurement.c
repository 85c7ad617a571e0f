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
