#include "gate/baseline.h"

#include <strings.h>

#include "base/files.h"
#include "store/record_json.h"
#include "store/series.h"

/* A function keeps its lines if it has this much of its region's cost. That keeps the file small. */
static const double LINES_FROM = 0.002;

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
        OutlineLine line = {colon ? intern_bytes(place, (size_t)(colon - place)) : function.file,
                            .self = read_counts(fields, events, lines, place)};
        if (!parse_integer(colon ? colon + 1 : place, &line.line) || line.line > UINT32_MAX)
            fields_reject(fields, "lines");
        PUSH(fields->arena, function.lines, line);
    }
    return function;
}

static Outline read_region(Fields *fields, const char *name, const json_t *stored)
{
    const char *events = field_text(fields, stored, "events");
    Outline outline = {.name = copy(fields->arena, name),
                       .events = events_from(events ? events : ""),
                       .calls = field_count(fields, stored, "calls", UNKNOWN_CALLS),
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
    const json_t *functions = field_array(fields, stored, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++)
        PUSH(fields->arena, outline.functions, read_function(fields, &outline.events, json_array_get(functions, i)));
    outline_sort(&outline);
    return outline;
}

static json_t *read_baseline(const char *path, Error *error)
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
    return true;
}

bool baseline_or_run_open(Arena *arena, const char *path, Snapshot *snapshot, Error *error)
{
    if (!is_json_path(path) || is_folder(path) || equal(path_base(path), RUN_RECORD)) {
        StoredRun run;
        return stored_run_open(arena, path, &run, error) && snapshot_of_run(arena, &run, snapshot, error);
    }
    if (!path_taken(path))
        return FAIL(error, "the baseline %s is missing; make it with --save-baseline", path);
    json_t *stored = read_baseline(path, error);
    bool ok = stored && snapshot_from_json(arena, stored, path, snapshot, error);
    json_decref(stored);
    return ok;
}

static json_t *nonzero_counts(const Events *events, const Count *counts)
{
    json_t *object = counts_json(events, counts);
    for (size_t i = 0; i < events->count; i++)
        if (counts[i] == 0)
            json_object_del(object, events->names[i]);
    return object;
}

static json_t *function_json(const Outline *outline, const OutlineFunction *function)
{
    SCRATCH(arena);
    json_t *object =
        json_pack("{s:o, s:o, s:I, s:o}", "name", json_text(function->name), "file", json_text(function->file), "calls",
                  (json_int_t)function->calls, "self", nonzero_counts(&outline->events, function->self));
    if ((double)function->self[0] < LINES_FROM * (double)outline->totals[0])
        return object;
    EACH (line, function->lines) {
        const char *place = line->file == function->file ? format(&arena, "%lld", (long long)line->line)
                                                         : format(&arena, "%s:%lld", line->file, (long long)line->line);
        json_object_set_new(json_child(object, "lines"), place, nonzero_counts(&outline->events, line->self));
    }
    return object;
}

static json_t *region_json(const Outline *outline)
{
    SCRATCH(arena);
    json_t *functions = json_array();
    EACH (function, outline->functions)
        json_array_append_new(functions, function_json(outline, function));
    return json_pack("{s:o, s:o, s:o, s:s*, s:s*, s:o*, s:o}", "calls", calls_json(outline->calls), "events",
                     json_text(events_text(&arena, &outline->events)), "totals",
                     counts_json(&outline->events, outline->totals), "inner_calls",
                     outline->inner_calls_are_bounds ? "upper bounds" : NULL, "inlining",
                     outline->is_inlining_unknown ? "unknown" : NULL, "inlined",
                     outline->inlined.count ? json_texts(outline->inlined) : NULL, "functions", functions);
}

bool baseline_check_replaceable(const char *path, Error *error)
{
    if (!is_json_path(path) || equal(path_base(path), RUN_RECORD))
        return FAIL(error,
                    "a baseline is saved under a name, or to a path that ends in .json other than " RUN_RECORD
                    ", not to %s",
                    path);
    SCRATCH(arena);
    Text content;
    if (!path_taken(path) || (read_file(&arena, path, 0, &content, error) && content.length == 0))
        return true;
    json_t *stored = read_baseline(path, error);
    json_decref(stored);
    return stored || FAIL(error, "%s\n  profrun replaces only a baseline that it can read; remove that file first",
                          error->message);
}

bool baseline_save(const char *path, const Snapshot *snapshot, bool keeps_others, Error *error)
{
    SCRATCH(arena);
    Error ignored;
    json_t *stored = keeps_others && is_file(path) ? read_baseline(path, &ignored) : NULL;
    stored = stored ? stored : json_object();
    json_put(stored, "format", json_integer(BASELINE_FORMAT));
    json_put(stored, "kind", json_string("baseline"));
    json_put(stored, "profile", json_text_if_any(snapshot->profile));
    json_put(stored, "fingerprint", fingerprint_to_json(&snapshot->fingerprint));
    json_put(stored, "aliases", aliases_to_json(snapshot->aliases));
    json_put(stored, "cases", json_true_if(snapshot->has_cases));
    json_t *regions = json_child(stored, "regions");
    EACH (outline, snapshot->regions)
        json_put(regions, outline->name, region_json(outline));
    bool ok = make_folders(path_folder(&arena, path), error) && json_write_file(stored, path, JSON_SORT_KEYS, error);
    json_decref(stored);
    return ok;
}
