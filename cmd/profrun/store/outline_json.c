#include "store/outline_json.h"

#include "store/packed_outlines.h"
#include "store/result_json.h"
#include "store/text_names.h"

/* {NAME: {FILE: {REGION: [calls, self cost of each event, 1 if it has inlined copies]}}} */
#define LIBRARY_SOURCE_FUNCTIONS "library_source_functions"

/* To keep the file small, a function's lines are stored only if it has at least this fraction of the region's cost. */
static const double LINES_FROM = 0.002;
/* A baseline with more functions and own lines than this is too long for people to read, so it is packed. */
enum { MAX_PLAIN_ROWS = 5000 };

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

/* If no own lines are known, every file is treated as the user's. */
static bool is_in(const Table *own_files, Name file)
{
    return !own_files->count || table_get(own_files, &file);
}

/* A source text is normally stored under its file's name. The function's "texts" member records the exceptions. */
static void add_text(json_t *object, TextNames *texts, const OutlineLine *line)
{
    Name name = name_of_text(texts, line);
    if (name != line->file)
        json_put(json_child(object, "texts"), line->file, name ? json_text(name) : json_null());
}

/* A library's lines are left out: own lines say where that code ran, and hold all of its cost. */
static json_t *function_json(const Result *result, const OutlineFunction *function, const Table *own_files,
                             TextNames *texts, double lines_from)
{
    SCRATCH(arena);
    json_t *object =
        json_pack("{s:o, s:o, s:I, s:o}", "name", json_text(function->name), "file", json_text(function->file), "calls",
                  (json_int_t)function->calls, "self", nonzero_counts(&result->events, function->self));
    json_put(object, "inlined", json_true_if(function->has_copies));
    if ((double)function->self[0] < lines_from * (double)result->totals[0])
        return object;
    EACH (line, function->lines) {
        if (!is_in(own_files, line->file))
            continue;
        const char *place = line->file == function->file ? format(&arena, "%lld", (long long)line->line)
                                                         : format(&arena, "%s:%lld", line->file, (long long)line->line);
        json_object_set_new(json_child(object, "lines"), place, nonzero_counts(&result->events, line->self));
        add_text(object, texts, line);
        if (line->inclusive && memcmp(line->inclusive, line->self, result->events.count * sizeof(Count)) != 0)
            json_object_set_new(json_child(object, "inclusive"), place,
                                nonzero_counts(&result->events, line->inclusive));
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
static void share_function(json_t *shared, const Result *result, const char *key, const OutlineFunction *function)
{
    json_t *figures = json_pack("[I]", (json_int_t)function->calls);
    for (size_t event = 0; event < result->events.count; event++)
        json_array_append_new(figures, json_integer(function->self[event]));
    if (function->has_copies)
        json_array_append_new(figures, json_integer(1));
    json_put(json_child(json_child(shared, function->name), function->file), key, figures);
}

static void add_outline(json_t *object, const char *key, const Result *result, json_t *shared, TextNames *texts)
{
    SCRATCH(arena);
    const Outline *outline = &result->outline;
    json_t *own = json_array(), *real = json_array(), *source = json_array();
    Table own_files = TABLE(Name, Name);
    outline_own_files(&arena, outline, &own_files);
    /* All own lines are stored, since a later comparison may need to blame any of them. */
    EACH (function, outline->own_functions)
        json_array_append_new(own, function_json(result, function, &own_files, texts, 0));
    EACH (function, outline->functions)
        json_array_append_new(real, function_json(result, function, &own_files, texts, LINES_FROM));
    EACH (function, outline->source_functions)
        if (is_own(function, &own_files))
            json_array_append_new(source, function_json(result, function, &own_files, texts, LINES_FROM));
        else
            share_function(shared, result, key, function);
    json_put(object, "own_functions", unless_empty(own));
    json_put(object, "functions", real);
    json_put(object, "source_functions", unless_empty(source));
}

static size_t count_rows(Results results)
{
    size_t rows = 0;
    EACH (result, results) {
        rows += result->outline.functions.count;
        EACH (function, result->outline.own_functions)
            rows += function->lines.count;
    }
    return rows;
}

bool outlines_to_json(Results results, json_t *stored)
{
    if (count_rows(results) > MAX_PLAIN_ROWS)
        return pack_outlines(results, stored);
    SCRATCH(arena);
    TextNames texts = {&arena, .stored = json_object()};
    size_t index = 0;
    const char *key;
    json_t *shared = json_object(), *region;
    json_object_foreach (json_object_get(stored, "regions"), key, region) {
        add_outline(region, key, AT(results, index), shared, &texts);
        index++;
    }
    json_put(stored, LIBRARY_SOURCE_FUNCTIONS, unless_empty(shared));
    json_put(stored, "texts", unless_empty(texts.stored));
    return true;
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

static OutlineFunction read_function(Fields *fields, const Result *result, const json_t *stored)
{
    const Events *events = &result->events;
    const char *name = field_text(fields, stored, "name"), *file = field_text(fields, stored, "file"), *place;
    OutlineFunction function = {
        intern(name ? name : ""), intern(file ? file : "???"), field_count(fields, stored, "calls", UNKNOWN_CALLS),
        .self = read_counts(fields, events, stored, "self"), .has_copies = field_flag(fields, stored, "inlined")};
    if (!name || function.calls == UNKNOWN_CALLS)
        fields_reject(fields, "functions");
    json_t *lines = field_object(fields, stored, "lines"), *counts;
    json_object_foreach (lines, place, counts) {
        const char *colon = strrchr(place, ':');
        OutlineLine line = {
            colon ? intern_bytes(place, (size_t)(colon - place)) : function.file,
            .self = read_counts(fields, events, lines, place),
            .led_to = read_led_to(fields, field_object(fields, field_object(fields, stored, "led_to"), place))};
        const json_t *inclusive = field_object(fields, stored, "inclusive"),
                     *texts = field_object(fields, stored, "texts");
        Name text = json_object_get(texts, line.file) ? field_name(fields, texts, line.file) : line.file;
        line.inclusive = json_object_get(inclusive, place) ? read_counts(fields, events, inclusive, place) : NULL;
        line.text = table_get(result->outline.texts, &text);
        if (!parse_integer(colon ? colon + 1 : place, &line.line) || line.line < 0 || line.line > UINT32_MAX)
            fields_reject(fields, "lines");
        PUSH(fields->arena, function.lines, line);
    }
    return function;
}

static OutlineFunctions read_functions(Fields *fields, const Result *result, const json_t *stored, const char *key)
{
    OutlineFunctions functions = {0};
    const json_t *array = field_array(fields, stored, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        PUSH(fields->arena, functions, read_function(fields, result, json_array_get(array, i)));
    outline_sort(functions);
    return functions;
}

static void add_shared_function(Fields *fields, Result *result, OutlineFunction function, const json_t *figures)
{
    function.self = NEW(fields->arena, Count, result->events.count);
    bool ok = json_to_count(json_array_get(figures, 0), &function.calls);
    for (size_t event = 0; event < result->events.count; event++)
        ok = ok && json_to_count(json_array_get(figures, event + 1), &function.self[event]);
    function.has_copies = json_integer_value(json_array_get(figures, result->events.count + 1)) != 0;
    if (!ok)
        fields_reject(fields, LIBRARY_SOURCE_FUNCTIONS);
    PUSH(fields->arena, result->outline.source_functions, function);
}

/* Row N of `keys` is the key of result N. An unknown key is skipped, since the user may have deleted that region. */
static void read_shared_functions(Fields *fields, const json_t *stored, const Table *keys, Results results)
{
    const char *name, *file, *region;
    json_t *shared = field_object(fields, stored, LIBRARY_SOURCE_FUNCTIONS), *files, *regions, *figures;
    json_object_foreach (shared, name, files)
        json_object_foreach (files, file, regions)
            json_object_foreach (regions, region, figures) {
                uint32_t row = table_find(keys, &(Name){intern(region)});
                if (row != NO_ROW)
                    add_shared_function(fields, AT(results, row), (OutlineFunction){.name = intern(name), intern(file)},
                                        figures);
            }
    EACH (result, results)
        outline_sort(result->outline.source_functions);
}

bool outlines_from_json(Arena *arena, const json_t *stored, const char *path, Results results, Error *error)
{
    if (json_object_get(stored, PACKED_OUTLINES))
        return unpack_outlines(arena, stored, path, results, error);
    SCRATCH(scratch);
    Fields fields = {.arena = arena};
    const Table *texts = texts_from_json(&fields, field_object(&fields, stored, "texts"));
    Table keys = TABLE(Name, Name);
    const char *key;
    json_t *region;
    json_object_foreach (json_object_get(stored, "regions"), key, region) {
        uint32_t row = table_add(&scratch, &keys, &(Name){intern(key)});
        Result *result = AT(results, row);
        Outline *outline = &result->outline;
        outline->texts = texts;
        outline->functions = read_functions(&fields, result, region, "functions");
        outline->source_functions = read_functions(&fields, result, region, "source_functions");
        outline->own_functions = read_functions(&fields, result, region, "own_functions");
        outline->has_few_lines = outline->own_functions.count > 0;
        if (fields.wrong_key)
            return fail_on_damaged_region(&fields, path, key, error);
    }
    read_shared_functions(&fields, stored, &keys, results);
    return !fields.wrong_key || FAIL(error, "%s is damaged: \"%s\" is invalid", path, fields.wrong_key);
}
