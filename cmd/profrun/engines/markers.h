/* profrun's side of the table that it shares with the marker library. The program can write to that table, so its
 * counts and names are bounded before they are used. */
#pragma once

#include "engines/execution.h"
#include "engines/measurement.h"
#include "markers/table.h"

typedef struct {
    ProfrunTable *table; /* NULL if the program is not given one */
    const char *path;
} Markers;

/* The library's functions that a marker's region may call, ending with NULL. Their instructions are left out of it. */
extern const char *const marker_library_functions[];

/* Whether any regions are markers: named ones, or, with no regions, those that the program is known to have. */
bool markers_are_regions(const Job *job);
/* Refuses more markers, or longer names, than the table holds. */
bool markers_check(const Job *job, Error *error);
/* Makes the table and names it in the environment. With PROFRUN_DRIVES_NOTHING, markers do nothing. */
bool markers_open(Execution *execution, ProfrunDriver driver, Markers *markers, Error *error);
void markers_close(Markers *markers);

/* The table holds the markers' call counts, so it must be told when a dump of all threads keeps the counts so far, or a
 * zeroing drops them. */
void markers_settle_calls(const Markers *markers, bool keeps);
/* How many markers the table knows. */
size_t markers_count(const Markers *markers);
/* The index of a region's marker. */
size_t markers_index(const Markers *markers, const Region *region);
/* The name of a marker's region, for a profile that lists no regions. */
const char *markers_region_name(const Job *job, const Markers *markers, size_t index);

typedef struct {
    size_t index;
    Result region; /* with no costs yet */
} MarkerRegion;
typedef VECTOR(MarkerRegion) MarkerRegions;

/* The regions of a finished run that are markers, with their calls. Warns of unbalanced markers. */
MarkerRegions markers_regions(const Job *job, const Markers *markers, Measurement *measurement);
