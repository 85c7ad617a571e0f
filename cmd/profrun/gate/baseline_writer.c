#include "gate/baseline_writer.h"

#include "base/files.h"
#include "gate/baseline.h"
#include "store/record_json.h"

/* A function keeps its lines if it has this much of its region's cost. That keeps the file small. */
static const double LINES_FROM = 0.002;

static json_t *nonzero_counts(const Events *events, const Count *counts)
{
    json_t *object = counts_json(events, counts);
    for (size_t i = 0; i < events->count; i++)
        if (counts[i] == 0)
            json_object_del(object, events->names[i]);
    return object;
}

static json_t *led_to_json(const LedTo *led_to)
{
    json_t *functions = json_array();
    EACH (called, led_to->functions)
        json_array_append_new(functions, json_pack("{s:o, s:I}", "name", json_text(called->function), "calls",
                                                   (json_int_t)called->calls));
    return json_pack("{s:o, s:o*}", "functions", functions, "partial", json_true_if(led_to->is_partial));
}

static json_t *function_json(const Outline *outline, const OutlineFunction *function, double lines_from)
{
    SCRATCH(arena);
    json_t *object =
        json_pack("{s:o, s:o, s:I, s:o}", "name", json_text(function->name), "file", json_text(function->file), "calls",
                  (json_int_t)function->calls, "self", nonzero_counts(&outline->events, function->self));
    if ((double)function->self[0] < lines_from * (double)outline->totals[0])
        return object;
    EACH (line, function->lines) {
        const char *place = line->file == function->file ? format(&arena, "%lld", (long long)line->line)
                                                         : format(&arena, "%s:%lld", line->file, (long long)line->line);
        json_object_set_new(json_child(object, "lines"), place, nonzero_counts(&outline->events, line->self));
        if (line->led_to.functions.count || line->led_to.is_partial)
            json_object_set_new(json_child(object, "led_to"), place, led_to_json(&line->led_to));
    }
    return object;
}

static json_t *functions_json(const Outline *outline, OutlineFunctions functions, double lines_from)
{
    json_t *array = json_array();
    EACH (function, functions)
        json_array_append_new(array, function_json(outline, function, lines_from));
    return array;
}

static json_t *region_json(const Outline *outline)
{
    SCRATCH(arena);
    json_t *object = json_pack("{s:o, s:o, s:o, s:s*, s:s*, s:o*, s:o}", "calls", calls_json(outline->calls), "events",
                               json_text(events_text(&arena, &outline->events)), "totals",
                               counts_json(&outline->events, outline->totals), "inner_calls",
                               outline->inner_calls_are_bounds ? "upper bounds" : NULL, "inlining",
                               outline->is_inlining_unknown ? "unknown" : NULL, "inlined",
                               outline->inlined.count ? json_texts(outline->inlined) : NULL, "functions",
                               functions_json(outline, outline->functions, LINES_FROM));
    if (outline->counts_copies)
        json_put(object, "inlined_cost", counts_json(&outline->events, outline->in_copies));
    if (outline->source_functions.count)
        json_put(object, "source_functions", functions_json(outline, outline->source_functions, LINES_FROM));
    /* Any own line may be the one to blame next time. */
    if (outline->own_functions.count)
        json_put(object, "own_functions", functions_json(outline, outline->own_functions, 0));
    return object;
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
    json_t *stored = baseline_read_json(path, error);
    json_decref(stored);
    return stored || FAIL(error, "%s\n  profrun replaces only a baseline that it can read; remove that file first",
                          error->message);
}

bool baseline_save(const char *path, const Snapshot *snapshot, bool keeps_others, Error *error)
{
    SCRATCH(arena);
    Error ignored;
    json_t *stored = keeps_others && is_file(path) ? baseline_read_json(path, &ignored) : NULL;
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
