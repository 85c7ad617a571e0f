#include "gate/baseline_writer.h"

#include "base/files.h"
#include "gate/baseline.h"
#include "store/record_json.h"

/* A function keeps its lines if it has this much of its region's cost. That keeps the file small. */
static const double LINES_FROM = 0.002;

static json_t *unless_empty(json_t *collection)
{
    if (json_array_size(collection) || json_object_size(collection))
        return collection;
    json_decref(collection);
    return NULL;
}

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

/* Where own lines are not known, every file is taken for the user's. */
static bool is_in(const Table *own_files, Name file)
{
    return !own_files->count || table_get(own_files, &file);
}

/* A library's lines are left out: own lines say where that code ran, and hold all of its cost. */
static json_t *function_json(const Outline *outline, const OutlineFunction *function, const Table *own_files,
                             double lines_from)
{
    SCRATCH(arena);
    json_t *object =
        json_pack("{s:o, s:o, s:I, s:o}", "name", json_text(function->name), "file", json_text(function->file), "calls",
                  (json_int_t)function->calls, "self", nonzero_counts(&outline->events, function->self));
    if ((double)function->self[0] < lines_from * (double)outline->totals[0])
        return object;
    EACH (line, function->lines) {
        if (!is_in(own_files, line->file))
            continue;
        const char *place = line->file == function->file ? format(&arena, "%lld", (long long)line->line)
                                                         : format(&arena, "%s:%lld", line->file, (long long)line->line);
        json_object_set_new(json_child(object, "lines"), place, nonzero_counts(&outline->events, line->self));
        if (line->led_to.functions.count || line->led_to.is_partial)
            json_object_set_new(json_child(object, "led_to"), place, led_to_json(&line->led_to));
    }
    return object;
}

static bool is_own(const OutlineFunction *function, const Table *own_files)
{
    bool is_found = is_in(own_files, function->file);
    EACH (line, function->lines)
        is_found |= is_in(own_files, line->file);
    return is_found;
}

/* A template's name is long, and many regions use it, so it is written once. */
static void share_function(json_t *shared, const Outline *outline, const OutlineFunction *function)
{
    json_t *figures = json_pack("[I]", (json_int_t)function->calls);
    for (size_t event = 0; event < outline->events.count; event++)
        json_array_append_new(figures, json_integer(function->self[event]));
    json_put(json_child(json_child(shared, function->name), function->file), outline->name, figures);
}

static json_t *region_json(const Outline *outline, json_t *shared)
{
    SCRATCH(arena);
    json_t *object =
        json_pack("{s:o, s:o, s:o, s:s*, s:s*, s:o*, s:o*}", "totals", counts_json(&outline->events, outline->totals),
                  "calls", calls_json(outline->calls), "events", json_text(events_text(&arena, &outline->events)),
                  "inner_calls", outline->inner_calls_are_bounds ? "upper bounds" : NULL, "inlining",
                  outline->is_inlining_unknown ? "unknown" : NULL, "inlined_cost",
                  outline->counts_copies ? counts_json(&outline->events, outline->in_copies) : NULL, "inlined",
                  outline->inlined.count ? json_texts(outline->inlined) : NULL);
    json_put(object, "repeat", interval_to_json(outline->interval));
    json_t *own = json_array(), *real = json_array(), *source = json_array();
    Table own_files = TABLE(Name, Name);
    outline_own_files(&arena, outline, &own_files);
    /* Any own line may be the one to blame next time. */
    EACH (function, outline->own_functions)
        json_array_append_new(own, function_json(outline, function, &own_files, 0));
    EACH (function, outline->functions)
        json_array_append_new(real, function_json(outline, function, &own_files, LINES_FROM));
    EACH (function, outline->source_functions)
        if (is_own(function, &own_files))
            json_array_append_new(source, function_json(outline, function, &own_files, LINES_FROM));
        else
            share_function(shared, outline, function);
    json_put(object, "own_functions", unless_empty(own));
    json_put(object, "functions", real);
    json_put(object, "source_functions", unless_empty(source));
    return object;
}

static void print_key(FILE *out, const char *before, const char *key)
{
    json_t *text = json_string(key);
    fputs(before, out);
    json_dumpf(text, out, JSON_ENCODE_ANY);
    fputs(": ", out);
    json_decref(text);
}

/* Its figures stand on the line with its name, and each item of its lists on one below. */
static void print_region(FILE *out, json_t *region)
{
    const char *key, *before = "{";
    json_t *value;
    json_object_foreach (region, key, value) {
        print_key(out, before, key);
        before = ", ";
        if (!json_array_size(value)) {
            json_dumpf(value, out, JSON_ENCODE_ANY);
            continue;
        }
        for (size_t i = 0; i < json_array_size(value); i++) {
            fputs(i ? ",\n      " : "[\n      ", out);
            json_dumpf(json_array_get(value, i), out, JSON_ENCODE_ANY | JSON_COMPACT);
        }
        fputs("\n    ]", out);
    }
    fputc('}', out);
}

static void print_compact(FILE *out, json_t *value)
{
    json_dumpf(value, out, JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS);
}

/* A line for each, by name. */
static void print_members(FILE *out, json_t *object, void (*print)(FILE *out, json_t *value))
{
    SCRATCH(arena);
    Strings names = {0};
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value)
        PUSH(&arena, names, name);
    SORT(names, compare_strings);
    fputc('{', out);
    EACH (key, names) {
        print_key(out, key == names.items ? "\n    " : ",\n    ", *key);
        print(out, json_object_get(object, *key));
    }
    fputs("\n  }", out);
}

static void print_baseline(FILE *out, json_t *stored)
{
    const char *key, *before = "{\n  ";
    json_t *value;
    json_object_foreach (stored, key, value) {
        print_key(out, before, key);
        before = ",\n  ";
        if (json_is_object(value))
            print_members(out, value, equal(key, "regions") ? print_region : print_compact);
        else
            print_compact(out, value);
    }
    fputs("\n}\n", out);
}

/* A region of `snapshot` replaces its namesake in `earlier`. */
static json_t *baseline_json(const Snapshot *snapshot, const Snapshot *earlier)
{
    json_t *stored =
        json_pack("{s:i, s:s, s:o*, s:o*, s:o*, s:o*}", "format", BASELINE_FORMAT, "kind", "baseline", "profile",
                  json_text_if_any(snapshot->profile), "cases", json_true_if(snapshot->has_cases || earlier->has_cases),
                  "fingerprint",
                  fingerprint_to_json(fingerprint_is_known(&snapshot->fingerprint) ? &snapshot->fingerprint
                                                                                   : &earlier->fingerprint),
                  "aliases", aliases_to_json(snapshot->aliases.count ? snapshot->aliases : earlier->aliases));
    json_t *regions = json_child(stored, "regions"), *shared = json_object();
    EACH (outline, snapshot->regions)
        json_put(regions, outline->name, region_json(outline, shared));
    EACH (outline, earlier->regions)
        if (!json_object_get(regions, outline->name))
            json_put(regions, outline->name, region_json(outline, shared));
    json_put(stored, LIBRARY_SOURCE_FUNCTIONS, unless_empty(shared));
    return stored;
}

static bool is_blank(const char *path)
{
    SCRATCH(arena);
    Text content;
    Error ignored;
    return !path_taken(path) || (read_file(&arena, path, 0, &content, &ignored) && content.length == 0);
}

bool baseline_check_replaceable(const char *path, Error *error)
{
    if (!is_json_path(path) || equal(path_base(path), RUN_RECORD))
        return FAIL(error,
                    "a baseline is saved under a name, or to a path that ends in .json other than " RUN_RECORD
                    ", not to %s",
                    path);
    if (is_blank(path))
        return true;
    json_t *stored = baseline_read_json(path, error);
    json_decref(stored);
    return stored || FAIL(error, "%s\n  profrun replaces only a baseline that it can read; remove that file first",
                          error->message);
}

bool baseline_save(const char *path, const Snapshot *snapshot, bool keeps_others, Error *error)
{
    SCRATCH(arena);
    Snapshot earlier = {0};
    NewFile file;
    if ((keeps_others && !is_blank(path) && !baseline_or_run_open(&arena, path, NULL, &earlier, error)) ||
        !make_folders(path_folder(&arena, path), error) || !new_file_open(&arena, &file, path, error))
        return false;
    json_t *stored = baseline_json(snapshot, &earlier);
    print_baseline(file.stream, stored);
    json_decref(stored);
    return new_file_commit(&file, error);
}
