/* Totals for the services that track benchmarks: Bencher, and github-action-benchmark. */
#include "render/export.h"

static const char *measure_name(const char *event)
{
    if (equal(event, "ns"))
        return "latency"; /* Bencher's own measure, in nanoseconds */
    return equal(event, "Ir") ? "instructions" : event;
}

void export_bencher(const Export *export)
{
    json_t *benchmarks = json_object(), *value;
    const char *event;
    EACH (view, export->views)
        json_object_foreach (json_object_get(view->region->record, "totals"), event, value)
            json_object_set(json_child(json_child(benchmarks, view->region->name), measure_name(event)), "value",
                            value);
    json_print(benchmarks, export->out);
}

void export_github(const Export *export)
{
    SCRATCH(arena);
    json_t *benchmarks = json_array(), *value;
    const char *event;
    EACH (view, export->views) {
        size_t index = 0;
        json_object_foreach (json_object_get(view->region->record, "totals"), event, value) {
            const char *name = index++ ? format(&arena, "%s (%s)", view->region->name, event) : view->region->name;
            json_array_append_new(benchmarks, json_pack("{s:o, s:s, s:O}", "name", json_text(name), "unit",
                                                        equal(event, "Ir") ? "instructions" : event, "value", value));
        }
    }
    json_print(benchmarks, export->out);
}
