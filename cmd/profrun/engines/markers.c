#include "engines/markers.h"

#include <sys/mman.h>

const char *const marker_library_functions[] = {"profrun_begin",
                                                "profrun_end",
                                                "profrun_dump",
                                                "profrun_zero",
                                                "profrun_active",
                                                "callgrind_start",
                                                "callgrind_stop",
                                                "callgrind_dumpstats",
                                                "profrun_thread_ends",
                                                "profrun_drive",
                                                "profrun_drive_thread_end",
                                                NULL};

bool markers_are_regions(const Job *job)
{
    EACH (target, job->targets->regions)
        if (target->kind == REGION_MARKER)
            return true;
    return job->targets->implicit && program_has_markers(job->program);
}

bool markers_check(const Job *job, Error *error)
{
    size_t count = 0;
    EACH (region, job->profile->regions) {
        if (region->marker.text && strlen(region->marker.text) >= PROFRUN_NAME_SIZE)
            return FAIL_AT(error, region->marker.place, "a marker's name must be shorter than %d bytes",
                           PROFRUN_NAME_SIZE);
        if (region->marker.text && ++count > PROFRUN_MAX_MARKERS)
            return FAIL_AT(error, region->marker.place, "more markers than the limit of %d; choose some with -r",
                           PROFRUN_MAX_MARKERS);
    }
    return true;
}

size_t markers_count(const Markers *markers)
{
    return markers->table ? MIN(markers->table->count, PROFRUN_MAX_MARKERS) : 0;
}

void markers_settle_calls(const Markers *markers, bool keeps)
{
    for (size_t i = 0; i < markers_count(markers); i++) {
        ProfrunMarker *marker = &markers->table->markers[i];
        if (keeps)
            marker->kept_calls = marker->calls;
        else
            marker->calls = marker->kept_calls;
    }
}

size_t markers_index(const Markers *markers, const Region *region)
{
    size_t index = 0;
    while (index < markers_count(markers) &&
           strncmp(markers->table->markers[index].name, region->marker.text, PROFRUN_NAME_SIZE) != 0)
        index++;
    return index;
}

bool markers_open(Execution *execution, ProfrunDriver driver, Markers *markers, Error *error)
{
    const Job *job = execution->job;
    markers->path = execution_fixed_length_path(execution, "markers");
    ProfrunTable *table = markers->table = execution_share(execution, markers->path, sizeof *table, error);
    if (!table)
        return false;
    table->version = PROFRUN_TABLE_VERSION;
    table->driver = driver;
    table->takes_any = job->targets->implicit;
    EACH (region, job->profile->regions)
        if (region->marker.text && markers_index(markers, region) == table->count)
            memcpy(table->markers[table->count++].name, region->marker.text, strlen(region->marker.text));
    execution_set_variable(execution, format(job->arena, PROFRUN_TABLE_VARIABLE "=%s", markers->path));
    return true;
}

void markers_close(Markers *markers)
{
    if (markers->table)
        munmap(markers->table, sizeof *markers->table);
    markers->table = NULL;
}

/* callgrind_start() opens the marker with no name. */
const char *markers_region_name(const Job *job, const Markers *markers, size_t index)
{
    const char *name = markers->table ? markers->table->markers[index].name : "";
    return *name ? copy_bytes(job->arena, name, strnlen(name, PROFRUN_NAME_SIZE)) : job->profile->name;
}

/* A marker counts its own thread, so one that is handed to another thread lacks what that thread did. */
static void warn_of_handover(const Job *job, const Markers *markers, size_t index, Caveats *caveats)
{
    EACH (target, job->targets->regions)
        if (job->targets->implicit ||
            (target->kind == REGION_MARKER && markers_index(markers, target->region) == index))
            WARN_OF_REGION(job->arena, *caveats, LOST_THREADS,
                           job->targets->implicit ? markers_region_name(job, markers, index)
                                                  : target->region->name.text,
                           ": its marker was begun on one thread and ended on another; begin and end it on each "
                           "thread, or use `from` and `to`");
}

static void warn_of_faults(const Job *job, const Markers *markers, Measurement *measurement)
{
    Arena *arena = job->arena;
    Caveats *caveats = &measurement->caveats;
    bool was_cut_off = measurement->stopped || measurement->outcome.timed_out || measurement->outcome.interrupted;
    for (size_t i = 0; i < markers_count(markers); i++) {
        const ProfrunMarker *marker = &markers->table->markers[i];
        if (marker->open > 0 && marker->stray_ends > 0 && !was_cut_off)
            warn_of_handover(job, markers, i, caveats);
        if (marker->open > 0 && !was_cut_off)
            WARN(arena, *caveats, NOTE_INEXACT,
                 "marker '%s' is unbalanced: it was begun and never ended (%s), so it runs to the end of its thread",
                 markers_region_name(job, markers, i), counted(arena, marker->open, "time"));
        if (marker->stray_ends > 0)
            WARN(arena, *caveats, NOTE_INEXACT,
                 "marker '%s' is unbalanced: it was ended on a thread where it had not begun (%s)",
                 markers_region_name(job, markers, i), counted(arena, marker->stray_ends, "time"));
    }
    if (markers->table->overflowed)
        WARN(arena, *caveats, LOST_CALLS,
             "some markers were not measured: the limit is %d, with names under %d bytes; choose some with -r",
             PROFRUN_MAX_MARKERS, PROFRUN_NAME_SIZE);
    if (markers->table->unknown_library)
        WARN(arena, *caveats, LOST_CALLS,
             "the program has a version of the marker library that this profrun does not support; link it with this "
             "profrun's libprofrun");
}

MarkerRegions markers_regions(const Job *job, const Markers *markers, Measurement *measurement)
{
    MarkerRegions regions = {0};
    EACH (region, job->profile->regions)
        if (region->marker.text)
            PUSH(job->arena, regions,
                 (MarkerRegion){markers_index(markers, region),
                                {.name = region->name.text, .optional = region->optional == YES}});
    for (size_t i = 0; job->targets->implicit && i < MAX(markers_count(markers), 1); i++)
        PUSH(job->arena, regions, (MarkerRegion){i, {.name = markers_region_name(job, markers, i)}});
    EACH (marked, regions) {
        marked->region.tally.calls = markers->table->markers[marked->index].calls;
        if (marked->region.tally.calls > 0)
            continue;
        if (!markers->table->was_seen)
            marked->region.why_empty = "the program never loaded the marker library";
        else if (job->targets->implicit)
            marked->region.why_empty = "the program has markers, but reached none; for the whole program, use -p whole";
        else
            marked->region.why_empty =
                format(job->arena, "the marker '%s' was never begun", markers_region_name(job, markers, marked->index));
    }
    warn_of_faults(job, markers, measurement);
    return regions;
}
