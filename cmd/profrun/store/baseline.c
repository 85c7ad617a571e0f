#include "store/baseline.h"

#include <strings.h>

#include "base/files.h"
#include "base/unicode.h"
#include "store/record.h"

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

const Outline *snapshot_region(const Snapshot *snapshot, const char *name)
{
    EACH (region, snapshot->regions)
        if (equal(region->name, name))
            return region;
    return NULL;
}

void snapshot_close(Snapshot *snapshot)
{
    json_decref(snapshot->fingerprint);
    json_decref(snapshot->aliases);
    snapshot->fingerprint = snapshot->aliases = NULL;
}

static Outline outline_heading(Arena *arena, const char *name, const json_t *record)
{
    return (Outline){.name = copy(arena, name),
                     .calls = run_region_calls(&(RunRegion){.record = record}),
                     .failed = region_failed(record),
                     .inner_calls_are_bounds = json_object_get(record, "inner_calls") != NULL,
                     .inlined = json_to_strings(arena, json_object_get(record, "inlined"))};
}

static Snapshot snapshot_heading(Arena *arena, const char *path, const json_t *record)
{
    const json_t *rank = json_object_get(record, "rank");
    return (Snapshot){.path = path,
                      .profile = copy(arena, json_member_text(record, "profile", "")),
                      .fingerprint = json_incref(json_object_get(record, "fingerprint")),
                      .aliases = json_incref(json_object_get(record, "aliases")),
                      .has_cases = json_object_get(record, "cases") != NULL,
                      .failed = record_failed(record) || json_object_get(record, "missing"),
                      .is_one_rank = rank && json_number_value(json_object_get(rank, "size")) != 1};
}

bool snapshot_of_run(Arena *arena, const Run *run, Snapshot *snapshot, Error *error)
{
    *snapshot = snapshot_heading(arena, run->path, run->record);
    snapshot->is_bare = run->is_bare;
    EACH (region, run->regions) {
        Costs costs = {0};
        Outline outline = outline_heading(arena, region->name, region->record);
        bool ok = run_load(run, region, KEEP_LINES, &costs, error);
        if (ok)
            outline_costs(arena, &costs, &outline);
        costs_release(&costs);
        if (!ok)
            return false;
        PUSH(arena, snapshot->regions, outline);
    }
    return true;
}

/* A missing event is 0. */
static Count *read_counts(Arena *arena, const Events *events, const json_t *object)
{
    Count *counts = NEW(arena, Count, events->count);
    for (size_t i = 0; i < events->count; i++) {
        const json_t *value = json_object_get(object, events->names[i]);
        if (value && !json_to_count(value, &counts[i]))
            return NULL;
    }
    return json_is_object(object) ? counts : NULL;
}

static bool read_function(Arena *arena, const json_t *stored, Outline *outline)
{
    const char *name = json_member_text(stored, "name", NULL), *place;
    OutlineFunction function = {intern(name ? name : ""), intern(json_member_text(stored, "file", "???")),
                                .self = read_counts(arena, &outline->events, json_object_get(stored, "self"))};
    json_t *counts;
    json_object_foreach (json_object_get(stored, "lines"), place, counts) {
        const char *colon = strrchr(place, ':');
        OutlineLine line = {colon ? intern_bytes(place, (size_t)(colon - place)) : function.file,
                            .self = read_counts(arena, &outline->events, counts)};
        if (!line.self || !parse_integer(colon ? colon + 1 : place, &line.line) || line.line > UINT32_MAX)
            return false;
        PUSH(arena, function.lines, line);
    }
    PUSH(arena, outline->functions, function);
    return name && function.self &&
           json_to_count(json_object_get(stored, "calls"),
                         &outline->functions.items[outline->functions.count - 1].calls);
}

static bool read_region(Arena *arena, const char *name, const json_t *stored, Snapshot *snapshot)
{
    Outline outline = outline_heading(arena, name, stored);
    outline.events = events_from(json_member_text(stored, "events", ""));
    const Count *totals = read_counts(arena, &outline.events, json_object_get(stored, "totals"));
    const json_t *functions = json_object_get(stored, "functions"), *calls = json_object_get(stored, "calls");
    if (!totals || outline.events.count == 0 ||
        json_object_size(json_object_get(stored, "totals")) != outline.events.count ||
        (outline.calls < 0 && !json_is_null(calls)))
        return false;
    memcpy(outline.totals, totals, outline.events.count * sizeof(Count));
    for (size_t i = 0; i < json_array_size(functions); i++)
        if (!read_function(arena, json_array_get(functions, i), &outline))
            return false;
    outline_sort(&outline);
    PUSH(arena, snapshot->regions, outline);
    return true;
}

static json_t *read_baseline(const char *path, Error *error)
{
    json_t *stored = json_read_stored(path, BASELINE_FORMAT, error);
    if (!stored ||
        (equal(json_member_text(stored, "kind", ""), "baseline") && json_is_object(json_object_get(stored, "regions"))))
        return stored;
    json_decref(stored);
    error_set(error, STATUS_FAILED, "%s is not a baseline: it lacks \"kind\": \"baseline\", or \"regions\"", path);
    return NULL;
}

static bool open_baseline(Arena *arena, const char *path, Snapshot *snapshot, Error *error)
{
    if (!path_taken(path))
        return FAIL(error, "the baseline %s is missing; make it with --save-baseline", path);
    json_t *stored = read_baseline(path, error), *region;
    bool ok = stored != NULL;
    if (ok)
        *snapshot = snapshot_heading(arena, path, stored);
    const char *name;
    json_object_foreach (json_object_get(stored, "regions"), name, region)
        ok = ok && (read_region(arena, name, region, snapshot) ||
                    FAIL(error, "%s is damaged: region '%s' has a missing field, or a count that is not a whole number",
                         path, name));
    json_decref(stored);
    return ok;
}

bool snapshot_open(Arena *arena, const char *path, Snapshot *snapshot, Error *error)
{
    *snapshot = (Snapshot){0};
    if (is_json_path(path) && !is_folder(path) && !equal(path_base(path), RUN_RECORD))
        return open_baseline(arena, path, snapshot, error);
    Run run;
    bool ok = run_open(arena, path, &run, error) && snapshot_of_run(arena, &run, snapshot, error);
    run_close(&run);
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
    return json_pack("{s:o, s:o, s:o, s:s*, s:o*, s:o}", "calls",
                     outline->calls < 0 ? json_null() : json_integer(outline->calls), "events",
                     json_text(events_text(&arena, &outline->events)), "totals",
                     counts_json(&outline->events, outline->totals), "inner_calls",
                     outline->inner_calls_are_bounds ? "upper bounds" : NULL, "inlined",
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
    json_object_update_new(stored,
                           json_pack("{s:i, s:s, s:o, s:O*, s:O*, s:o*}", "format", BASELINE_FORMAT, "kind", "baseline",
                                     "profile", json_text(snapshot->profile), "fingerprint", snapshot->fingerprint,
                                     "aliases", snapshot->aliases, "cases", snapshot->has_cases ? json_true() : NULL));
    json_t *regions = json_child(stored, "regions");
    EACH (outline, snapshot->regions)
        json_object_set_new(regions, outline->name, region_json(outline));
    bool ok = make_folders(path_folder(&arena, path), error) && json_write_file(stored, path, JSON_SORT_KEYS, error);
    json_decref(stored);
    return ok;
}
