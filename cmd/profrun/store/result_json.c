#include "store/result_json.h"

#include <inttypes.h>

/* Each writer is next to its reader. */

static const char *const shared_keys[] = {"program", "harness", "fingerprint", "method", "partial_aliases"};

static json_t *per_call_to_json(const CallSpread *spread)
{
    if (!spread->most_expensive)
        return NULL;
    return json_pack("{s:I, s:I, s:I, s:I}", "min", (json_int_t)spread->min, "median", (json_int_t)spread->median,
                     "max", (json_int_t)spread->max, "dearest", (json_int_t)spread->most_expensive);
}

static CallSpread per_call_from_json(Fields *fields, const json_t *object)
{
    return (CallSpread){field_count(fields, object, "min", 0), field_count(fields, object, "median", 0),
                        field_count(fields, object, "max", 0), field_count(fields, object, "dearest", 0)};
}

static json_t *ranks_to_json(const RankSpread *ranks)
{
    if (!ranks->count)
        return NULL;
    return json_pack("{s:I, s:I, s:f, s:I, s:I}", "count", (json_int_t)ranks->count, "min", (json_int_t)ranks->min,
                     "mean", ranks->mean, "max", (json_int_t)ranks->max, "slowest", (json_int_t)ranks->slowest);
}

static RankSpread ranks_from_json(Fields *fields, const json_t *object)
{
    return (RankSpread){field_count(fields, object, "count", 0), field_count(fields, object, "min", 0),
                        field_count(fields, object, "max", 0), field_count(fields, object, "slowest", 0),
                        field_real(fields, object, "mean", 0)};
}

static json_t *elsewhere_to_json(const Elsewhere *elsewhere, Form form)
{
    Count doubtful = form == FORM_WHOLE ? elsewhere->doubtful : 0;
    if (!elsewhere->on_threads && !elsewhere->in_programs && !doubtful)
        return NULL;
    return json_pack("{s:I, s:I, s:o*}", "threads", (json_int_t)elsewhere->on_threads, "programs",
                     (json_int_t)elsewhere->in_programs, "doubtful", doubtful ? json_integer(doubtful) : NULL);
}

static Elsewhere elsewhere_from_json(Fields *fields, const json_t *object)
{
    return (Elsewhere){field_count(fields, object, "threads", 0), field_count(fields, object, "programs", 0),
                       .doubtful = field_count(fields, object, "doubtful", 0)};
}

json_t *routines_to_json(const Routines *routines)
{
    json_t *object = routines->are_known ? json_object() : NULL;
    for (size_t i = 0; object && i < ROUTINE_KINDS; i++) {
        RoutineWork work = routines->of[i];
        if (work.calls || work.instructions)
            json_put(
                object, routine_kinds[i].name,
                json_pack("[I, I, I]", (json_int_t)work.calls, (json_int_t)work.bytes, (json_int_t)work.instructions));
    }
    return object;
}

static Count figure_at(Fields *fields, const json_t *figures, size_t index)
{
    Count figure = 0;
    if (!json_to_count(json_array_get(figures, index), &figure))
        fields_reject(fields, "routines");
    return MAX(figure, 0);
}

Routines routines_from_json(Fields *fields, const json_t *object)
{
    Routines routines = {.are_known = json_is_object(object)};
    for (size_t i = ROUTINE_BINDING; routines.are_known && i < ROUTINE_KINDS; i++) {
        const json_t *work = json_object_get(object, routine_kinds[i].name);
        if (work)
            routines.of[i] =
                (RoutineWork){figure_at(fields, work, 0), figure_at(fields, work, 1), figure_at(fields, work, 2)};
    }
    return routines;
}

static json_t *interval_to_json(Interval interval)
{
    if (!interval.runs)
        return NULL;
    return json_pack("{s:I, s:I, s:[I, I]}", "runs", (json_int_t)interval.runs, "median", (json_int_t)interval.median,
                     "interval", (json_int_t)interval.low, (json_int_t)interval.high);
}

static Interval interval_from_json(Fields *fields, const json_t *repeat)
{
    const json_t *ends = field_array(fields, repeat, "interval");
    if (!ends)
        return (Interval){0};
    Interval interval = {field_count(fields, repeat, "runs", 0), .median = field_count(fields, repeat, "median", -1)};
    if (!json_to_count(json_array_get(ends, 0), &interval.low) ||
        !json_to_count(json_array_get(ends, 1), &interval.high) || interval.runs < 1 ||
        interval.low > interval.median || interval.median > interval.high)
        fields_reject(fields, "interval");
    return interval;
}

static json_t *repeat_to_json(const RepeatSpread *repeat)
{
    if (!repeat->runs)
        return NULL;
    json_t *object =
        json_pack("{s:I, s:I, s:I, s:f, s:o}", "runs", (json_int_t)repeat->runs, "min", (json_int_t)repeat->min, "max",
                  (json_int_t)repeat->max, "spread", repeat->percent, "varying", json_texts(repeat->varying));
    json_object_update_new(object, interval_to_json(repeat->interval));
    return object;
}

static RepeatSpread repeat_from_json(Fields *fields, const json_t *object)
{
    return (RepeatSpread){field_count(fields, object, "runs", 0), field_count(fields, object, "min", 0),
                          field_count(fields, object, "max", 0),  field_real(fields, object, "spread", 0),
                          field_texts(fields, object, "varying"), interval_from_json(fields, object)};
}

json_t *caveats_to_json(Caveats caveats, Form form)
{
    SCRATCH(arena);
    json_t *array = NULL;
    EACH (caveat, caveats) {
        if (form == FORM_PORTABLE && !caveat_is_loss(caveat))
            continue;
        json_t *object = json_pack("{s:s}", "kind", caveat_kind_name(caveat->kind));
        if (form == FORM_WHOLE) {
            json_put(object, "cause", json_string(format(&arena, "%016" PRIx64, caveat->cause)));
            json_put(object, "text", json_text(caveat->text));
        }
        array = array ? array : json_array();
        json_array_append_new(array, object);
    }
    return array;
}

Caveats caveats_from_json(Fields *fields, const json_t *parent, const char *region)
{
    Caveats caveats = {0};
    const json_t *array = field_array(fields, parent, "caveats");
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *object = json_array_get(array, i);
        Name name = field_name(fields, object, "kind"), cause = field_name(fields, object, "cause");
        const char *text = field_text(fields, object, "text");
        CaveatKind kind = name ? caveat_kind_named(name) : CAVEAT_KINDS;
        if (kind == CAVEAT_KINDS)
            fields_reject(fields, "caveats");
        else if (text && cause)
            PUSH(fields->arena, caveats, (Caveat){kind, strtoull(cause, NULL, 16), region, text});
        else
            caveats_add(fields->arena, &caveats, caveat_of_kind(fields->arena, kind, region));
    }
    return caveats;
}

static const char *inner_calls_text(const Result *result)
{
    return result->inner_calls_are_unknown ? "unknown" : result->inner_calls_are_bounds ? "upper bounds" : NULL;
}

static void add_particulars_of_run(json_t *object, const Result *result)
{
    json_put(object, "estimated", json_integer(result->tally.estimated));
    json_put(object, "files", json_texts(result->files));
    json_put(object, "empty", json_text_if_any(result->why_empty));
    json_put(object, "accuracy", json_text_if_any(result->accuracy));
    json_put(object, "per_call", per_call_to_json(&result->per_call));
    json_put(object, "ranks", ranks_to_json(&result->ranks));
    json_put(object, "repeat", repeat_to_json(&result->repeat));
}

json_t *result_to_json(const Result *result, Form form)
{
    SCRATCH(arena);
    const Tally *tally = &result->tally;
    json_t *object = json_object();
    json_put(object, "totals", counts_json(&result->events, result->totals));
    json_put(object, "calls", calls_json(tally->calls));
    json_put(object, "events", json_text(events_text(&arena, &result->events)));
    json_put(object, "program", json_text_if_any(result->program));
    json_put(object, "harness", json_text_if_any(result->harness));
    json_put(object, "case", json_text_if_any(result->case_name));
    json_put(object, "size", result->size ? json_integer(result->size) : NULL);
    json_put(object, "group", json_text_if_any(result->group));
    json_put(object, "optional", json_true_if(result->optional));
    json_put(object, "upper_bound", json_true_if(tally->is_upper_bound));
    json_put(object, "inner_calls", json_text_if_any(inner_calls_text(result)));
    json_put(object, "partial_aliases", json_true_if(result->lacks_aliases));
    json_put(object, "inlining", result->is_inlining_unknown ? json_string("unknown") : NULL);
    json_put(object, "inlined_cost",
             result_counts_copies(result) ? counts_json(&result->events, tally->in_copies) : NULL);
    json_put(object, "elsewhere", elsewhere_to_json(&tally->elsewhere, form));
    json_put(object, "routines", routines_to_json(&tally->routines));
    json_put(object, "reads_clock", json_text_if_any(tally->clock_reader));
    json_put(object, "traced", json_true_if(result_is_traced(result)));
    json_put(object, "method", method_to_json(&result->method));
    json_put(object, "fingerprint", fingerprint_to_json(&result->fingerprint));
    if (form == FORM_WHOLE) {
        add_particulars_of_run(object, result);
    } else {
        json_put(object, "empty", result->why_empty ? json_string(NEVER_RAN) : NULL);
        json_put(object, "repeat", interval_to_json(result->repeat.interval));
    }
    json_put(object, "inlined", json_texts_if_any(result->inlined));
    json_put(object, "caveats", caveats_to_json(result->caveats, form));
    return object;
}

static void figures_from_json(Fields *fields, const json_t *object, Result *result)
{
    Tally *tally = &result->tally;
    const json_t *totals = field_object(fields, object, "totals"),
                 *in_copies = field_object(fields, object, "inlined_cost");
    Name events = field_name(fields, object, "events");
    result->events = events_from(events ? events : "");
    for (size_t i = 0; i < result->events.count; i++) {
        if (!json_to_count(json_object_get(totals, result->events.names[i]), &result->totals[i]))
            fields_reject(fields, "totals");
        tally->in_copies[i] = field_count(fields, in_copies, result->events.names[i], 0);
    }
    if (result->events.count == 0)
        fields_reject(fields, json_object_size(totals) ? "events" : "totals");
    tally->calls = field_count(fields, object, "calls", UNKNOWN_CALLS);
    if (!json_object_get(object, "calls") || tally->calls < UNKNOWN_CALLS)
        fields_reject(fields, "calls");
    tally->estimated = field_count(fields, object, "estimated", 0);
    tally->elsewhere = elsewhere_from_json(fields, field_object(fields, object, "elsewhere"));
    tally->routines = routines_from_json(fields, field_object(fields, object, "routines"));
    tally->clock_reader = field_name(fields, object, "reads_clock");
    tally->is_upper_bound = field_flag(fields, object, "upper_bound");
    result->per_call = per_call_from_json(fields, field_object(fields, object, "per_call"));
    result->ranks = ranks_from_json(fields, field_object(fields, object, "ranks"));
    result->repeat = repeat_from_json(fields, field_object(fields, object, "repeat"));
}

/* Where to read a shared member: the region's object if it has the key, and otherwise the top-level object. */
static const json_t *holder(const json_t *object, const json_t *stored, const char *key)
{
    return json_object_get(object, key) ? object : stored;
}

static Result result_from_json(Fields *fields, const char *key, const json_t *object, const json_t *stored)
{
    const char *name = field_text(fields, object, "name");
    Name inner_calls = field_name(fields, object, "inner_calls");
    Count size = field_count(fields, object, "size", 0);
    Result result = {
        .name = name ? name : copy(fields->arena, key),
        .program = field_name(fields, holder(object, stored, "program"), "program"),
        .case_name = field_name(fields, object, "case"),
        .size = MAX(size, 0),
        .group = field_name(fields, object, "group"),
        .harness = field_name(fields, holder(object, stored, "harness"), "harness"),
        .optional = field_flag(fields, object, "optional"),
        .why_empty = field_text(fields, object, "empty"),
        .accuracy = field_text(fields, object, "accuracy"),
        .inner_calls_are_bounds = equal_or_null(inner_calls, "upper bounds"),
        .inner_calls_are_unknown = equal_or_null(inner_calls, "unknown"),
        .lacks_aliases = field_flag(fields, holder(object, stored, "partial_aliases"), "partial_aliases"),
        .is_inlining_unknown = field_name(fields, object, "inlining") != NULL,
        .inlined = field_texts(fields, object, "inlined"),
        .method = method_from_json(fields, field_object(fields, holder(object, stored, "method"), "method")),
        .fingerprint =
            fingerprint_from_json(fields, field_object(fields, holder(object, stored, "fingerprint"), "fingerprint")),
        .files = field_texts(fields, object, "files"),
    };
    figures_from_json(fields, object, &result);
    result.caveats = caveats_from_json(fields, object, result_own_name(&result));
    return result;
}

Result result_copy(Arena *arena, const Result *result)
{
    json_t *object = result_to_json(result, FORM_WHOLE);
    Result copied = result_from_json(&(Fields){.arena = arena}, result->name, object, object);
    json_decref(object);
    return copied;
}

/* The first region's values become the file's shared members. A later region that lacks one gets an explicit null, so
 * that it does not inherit the shared value. */
static void share_members(json_t *object, json_t *stored, bool is_first)
{
    for (size_t i = 0; i < COUNT_OF(shared_keys); i++) {
        json_t *own = json_object_get(object, shared_keys[i]);
        if (is_first && own)
            json_object_set(stored, shared_keys[i], own);
        json_t *shared = json_object_get(stored, shared_keys[i]);
        if (own && json_equal(own, shared))
            json_object_del(object, shared_keys[i]);
        else if (!own && shared)
            json_object_set_new(object, shared_keys[i], json_null());
    }
}

void results_to_json(Results results, Form form, json_t *stored)
{
    SCRATCH(arena);
    Strings labels = results_labels(&arena, results);
    json_t *regions = json_object();
    for (size_t i = 0; i < results.count; i++) {
        const Result *result = &results.items[i];
        json_t *object = result_to_json(result, form);
        share_members(object, stored, i == 0);
        json_put(object, "name", equal(*AT(labels, i), result->name) ? NULL : json_text(result->name));
        json_put(regions, *AT(labels, i), object);
    }
    json_put(stored, "regions", regions);
}

bool fail_on_damaged_region(const Fields *fields, const char *path, const char *region, Error *error)
{
    return FAIL(error, "%s is damaged: \"%s\" of region '%s' is missing or invalid", path, fields->wrong_key, region);
}

bool results_from_json(Arena *arena, const json_t *stored, const char *path, Results *results, Error *error)
{
    Fields fields = {.arena = arena};
    json_t *regions = field_object(&fields, stored, "regions"), *region;
    if (!regions)
        return FAIL(error, "%s is damaged: \"regions\" is missing or invalid", path);
    const char *key;
    json_object_foreach (regions, key, region) {
        PUSH(arena, *results, result_from_json(&fields, key, region, stored));
        if (fields.wrong_key)
            return fail_on_damaged_region(&fields, path, key, error);
    }
    return true;
}
