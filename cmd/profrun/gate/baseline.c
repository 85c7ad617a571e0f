#include "gate/baseline.h"

#include <strings.h>

#include "base/files.h"
#include "store/record_json.h"
#include "store/series.h"

bool is_json_path(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".json") == 0;
}

const char *baseline_path(Arena *arena, const Profile *profile, const char *name)
{
    if (is_json_path(name) || strchr(name, '/'))
        return name;
    return format(arena, "%s/baselines/%s.json", series_path(arena, profile), safe_file_name(arena, name));
}

/* A missing event is 0. */
static Count *read_counts(Fields *fields, const Events *events, const json_t *parent, const char *key)
{
    const json_t *object = field_object(fields, parent, key);
    Count *counts = NEW(fields->arena, Count, events->count);
    for (size_t i = 0; i < events->count; i++)
        counts[i] = field_count(fields, object, events->names[i], 0);
    if (!object)
        fields_reject(fields, key);
    return counts;
}

static LedTo read_led_to(Fields *fields, const json_t *stored)
{
    LedTo led_to = {.is_partial = field_flag(fields, stored, "partial")};
    const json_t *functions = field_array(fields, stored, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const char *name = field_text(fields, json_array_get(functions, i), "name");
        PUSH(fields->arena, led_to.functions,
             (LibraryCalls){intern(name ? name : "???"),
                            field_count(fields, json_array_get(functions, i), "calls", UNKNOWN_CALLS)});
    }
    return led_to;
}

static OutlineFunction read_function(Fields *fields, const Events *events, const json_t *stored)
{
    const char *name = field_text(fields, stored, "name"), *file = field_text(fields, stored, "file"), *place;
    OutlineFunction function = {intern(name ? name : ""), intern(file ? file : "???"),
                                field_count(fields, stored, "calls", UNKNOWN_CALLS),
                                .self = read_counts(fields, events, stored, "self")};
    if (!name || function.calls == UNKNOWN_CALLS)
        fields_reject(fields, "functions");
    json_t *lines = field_object(fields, stored, "lines"), *counts;
    json_object_foreach (lines, place, counts) {
        const char *colon = strrchr(place, ':');
        OutlineLine line = {
            colon ? intern_bytes(place, (size_t)(colon - place)) : function.file,
            .self = read_counts(fields, events, lines, place),
            .led_to = read_led_to(fields, field_object(fields, field_object(fields, stored, "led_to"), place))};
        if (!parse_integer(colon ? colon + 1 : place, &line.line) || line.line > UINT32_MAX)
            fields_reject(fields, "lines");
        PUSH(fields->arena, function.lines, line);
    }
    return function;
}

static OutlineFunctions read_functions(Fields *fields, const Events *events, const json_t *stored, const char *key)
{
    OutlineFunctions functions = {0};
    const json_t *array = field_array(fields, stored, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        PUSH(fields->arena, functions, read_function(fields, events, json_array_get(array, i)));
    outline_sort(functions);
    return functions;
}

static Outline read_region(Fields *fields, const char *name, const json_t *stored)
{
    const char *events = field_text(fields, stored, "events");
    Outline outline = {.name = copy(fields->arena, name),
                       .events = events_from(events ? events : ""),
                       .calls = field_count(fields, stored, "calls", UNKNOWN_CALLS),
                       .interval = interval_from_json(fields, field_object(fields, stored, "repeat")),
                       .inner_calls_are_bounds = field_text(fields, stored, "inner_calls") != NULL,
                       .is_inlining_unknown = field_text(fields, stored, "inlining") != NULL,
                       .inlined = field_texts(fields, stored, "inlined")};
    if (!json_object_get(stored, "calls") || outline.calls < UNKNOWN_CALLS)
        fields_reject(fields, "calls");
    if (outline.events.count == 0)
        fields_reject(fields, "events");
    const json_t *totals = field_object(fields, stored, "totals");
    for (size_t i = 0; i < outline.events.count; i++)
        if (!json_to_count(json_object_get(totals, outline.events.names[i]), &outline.totals[i]))
            fields_reject(fields, "totals");
    outline.counts_copies = field_object(fields, stored, "inlined_cost") != NULL;
    if (outline.counts_copies)
        memcpy(outline.in_copies, read_counts(fields, &outline.events, stored, "inlined_cost"),
               outline.events.count * sizeof(Count));
    outline.functions = read_functions(fields, &outline.events, stored, "functions");
    outline.source_functions = read_functions(fields, &outline.events, stored, "source_functions");
    outline.own_functions = read_functions(fields, &outline.events, stored, "own_functions");
    return outline;
}

static void add_shared_function(Fields *fields, Outline *outline, OutlineFunction function, const json_t *figures)
{
    function.self = NEW(fields->arena, Count, outline->events.count);
    bool ok = json_to_count(json_array_get(figures, 0), &function.calls);
    for (size_t event = 0; event < outline->events.count; event++)
        ok = ok && json_to_count(json_array_get(figures, event + 1), &function.self[event]);
    if (!ok)
        fields_reject(fields, LIBRARY_SOURCE_FUNCTIONS);
    PUSH(fields->arena, outline->source_functions, function);
}

/* A region may have been removed by hand. */
static void read_shared_functions(Fields *fields, const json_t *stored, Snapshot *snapshot)
{
    SCRATCH(scratch);
    Table index = TABLE(Name, Name);
    EACH (region, snapshot->regions)
        table_add(&scratch, &index, &(Name){intern(region->name)});
    const char *name, *file, *region;
    json_t *shared = field_object(fields, stored, LIBRARY_SOURCE_FUNCTIONS), *files, *regions, *figures;
    json_object_foreach (shared, name, files)
        json_object_foreach (files, file, regions)
            json_object_foreach (regions, region, figures) {
                uint32_t row = table_find(&index, &(Name){intern(region)});
                if (row != NO_ROW)
                    add_shared_function(fields, AT(snapshot->regions, row),
                                        (OutlineFunction){.name = intern(name), intern(file)}, figures);
            }
    EACH (outline, snapshot->regions) {
        outline_sort(outline->source_functions);
        outline->has_few_lines = outline->own_functions.count && field_count(fields, stored, "format", 0) >= 4;
    }
}

json_t *baseline_read_json(const char *path, Error *error)
{
    json_t *stored = json_read_stored(path, BASELINE_FORMAT, error);
    const char *kind = json_string_value(json_object_get(stored, "kind"));
    if (!stored || (kind && equal(kind, "baseline") && json_is_object(json_object_get(stored, "regions"))))
        return stored;
    json_decref(stored);
    error_set(error, STATUS_FAILED, "%s is not a baseline: it lacks \"kind\": \"baseline\", or \"regions\"", path);
    return NULL;
}

static bool snapshot_from_json(Arena *arena, const json_t *stored, const char *path, Snapshot *snapshot, Error *error)
{
    Fields fields = {.arena = arena};
    *snapshot = (Snapshot){.path = path,
                           .profile = field_text(&fields, stored, "profile"),
                           .fingerprint = fingerprint_from_json(&fields, stored),
                           .aliases = aliases_from_json(&fields, stored),
                           .is_baseline = true,
                           .has_cases = field_flag(&fields, stored, "cases")};
    if (fields.wrong_key)
        return FAIL(error, "%s is damaged: \"%s\" makes no sense", path, fields.wrong_key);
    const char *name;
    json_t *region;
    json_object_foreach (json_object_get(stored, "regions"), name, region) {
        PUSH(arena, snapshot->regions, read_region(&fields, name, region));
        if (fields.wrong_key)
            return FAIL(error, "%s is damaged: \"%s\" of region '%s' is missing or makes no sense", path,
                        fields.wrong_key, name);
    }
    read_shared_functions(&fields, stored, snapshot);
    return !fields.wrong_key || FAIL(error, "%s is damaged: \"%s\" makes no sense", path, fields.wrong_key);
}

bool baseline_or_run_open(Arena *arena, const char *path, const RowOptions *rows, Snapshot *snapshot, Error *error)
{
    if (!is_json_path(path) || is_folder(path) || equal(path_base(path), RUN_RECORD)) {
        StoredRun run;
        return stored_run_open(arena, path, &run, error) && snapshot_of_run(arena, &run, rows, snapshot, error);
    }
    if (!path_taken(path))
        return FAIL(error, "the baseline %s is missing; make it with --save-baseline", path);
    json_t *stored = baseline_read_json(path, error);
    bool ok = stored && snapshot_from_json(arena, stored, path, snapshot, error) &&
              (!rows || snapshot_choose_rows(arena, snapshot, rows, error));
    json_decref(stored);
    return ok;
}
