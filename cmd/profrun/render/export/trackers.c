#include "render/export/trackers.h"

#include "base/privacy.h"

static const char *measure_name(const char *event)
{
    if (equal(event, "ns"))
        return "latency"; /* Bencher's own measure, in nanoseconds */
    return equal(event, "Ir") ? "instructions" : event;
}

static void write_bencher(const Export *export)
{
    json_t *benchmarks = json_object();
    EACH (view, export->views) {
        const Result *region = view->region;
        for (size_t i = 0; i < region->events.count; i++)
            json_put(json_child(benchmarks, region->name), measure_name(region->events.names[i]),
                     json_pack("{s:I}", "value", (json_int_t)region->totals[i]));
    }
    json_remove_home(benchmarks);
    json_print(benchmarks, export->out);
}

static const char *unit_of(const char *event)
{
    if (event_unit(event) != UNIT_NONE)
        return unit_name(event_unit(event));
    return equal(event, "Ir") ? "instructions" : event;
}

static void write_github(const Export *export)
{
    SCRATCH(arena);
    json_t *benchmarks = json_array();
    EACH (view, export->views) {
        const Result *region = view->region;
        for (size_t i = 0; i < region->events.count; i++) {
            const char *event = region->events.names[i];
            const char *name = i == 0 ? region->name : format(&arena, "%s (%s)", region->name, event);
            json_array_append_new(benchmarks,
                                  json_pack("{s:o, s:o, s:I}", "name", json_text(name), "unit",
                                            json_text(unit_of(event)), "value", (json_int_t)region->totals[i]));
        }
    }
    json_remove_home(benchmarks);
    json_print(benchmarks, export->out);
}

const ExportFormat bencher_export = {"bencher", .write = write_bencher};
const ExportFormat github_export = {"github", .write = write_github};
