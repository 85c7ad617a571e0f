#include "store/record_json.h"

/* Each writer stands beside its reader. */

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

json_t *interval_to_json(Interval interval)
{
    if (!interval.runs)
        return NULL;
    return json_pack("{s:I, s:I, s:[I, I]}", "runs", (json_int_t)interval.runs, "median", (json_int_t)interval.median,
                     "interval", (json_int_t)interval.low, (json_int_t)interval.high);
}

Interval interval_from_json(Fields *fields, const json_t *repeat)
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

json_t *region_to_json(const RegionRecord *region)
{
    json_t *object = json_object();
    json_put(object, "calls", calls_json(region->calls));
    json_put(object, "totals", counts_json(&region->events, region->totals));
    json_put(object, "estimated", json_integer(region->estimated));
    json_put(object, "files", json_texts(region->files));
    json_put(object, "group", json_text_if_any(region->group));
    json_put(object, "empty", json_text_if_any(region->why_empty));
    json_put(object, "optional", json_true_if(region->optional));
    json_put(object, "upper_bound", json_true_if(region->is_upper_bound));
    json_put(object, "inner_calls", region->inner_calls_are_bounds ? json_string("upper bounds") : NULL);
    json_put(object, "accuracy", json_text_if_any(region->accuracy));
    json_put(object, "inlined", region->inlined.count ? json_texts(region->inlined) : NULL);
    json_put(object, "inlining", region->is_inlining_unknown ? json_string("unknown") : NULL);
    json_put(object, "inlined_cost", region->counts_copies ? counts_json(&region->events, region->in_copies) : NULL);
    json_put(object, "per_call", per_call_to_json(&region->per_call));
    json_put(object, "ranks", ranks_to_json(&region->ranks));
    json_put(object, "repeat", repeat_to_json(&region->repeat));
    return object;
}

static RegionRecord region_from_json(Fields *fields, const char *name, const json_t *object)
{
    RegionRecord region = {
        .name = copy(fields->arena, name),
        .group = field_text(fields, object, "group"),
        .calls = field_count(fields, object, "calls", UNKNOWN_CALLS),
        .estimated = field_count(fields, object, "estimated", 0),
        .files = field_texts(fields, object, "files"),
        .why_empty = field_text(fields, object, "empty"),
        .optional = field_flag(fields, object, "optional"),
        .is_upper_bound = field_flag(fields, object, "upper_bound"),
        .inner_calls_are_bounds = field_text(fields, object, "inner_calls") != NULL,
        .accuracy = field_text(fields, object, "accuracy"),
        .inlined = field_texts(fields, object, "inlined"),
        .is_inlining_unknown = field_text(fields, object, "inlining") != NULL,
        .per_call = per_call_from_json(fields, field_object(fields, object, "per_call")),
        .ranks = ranks_from_json(fields, field_object(fields, object, "ranks")),
        .repeat = repeat_from_json(fields, field_object(fields, object, "repeat")),
    };
    json_t *totals = field_object(fields, object, "totals"), *total;
    const char *event;
    Events *events = &region.events;
    json_object_foreach (totals, event, total)
        if (events->count < MAX_EVENTS && json_to_count(total, &region.totals[events->count]))
            events->names[events->count++] = intern(event);
    if (events->count == 0 || events->count != json_object_size(totals))
        fields_reject(fields, "totals");
    const json_t *in_copies = field_object(fields, object, "inlined_cost");
    region.counts_copies = in_copies != NULL;
    for (size_t i = 0; i < events->count; i++)
        region.in_copies[i] = field_count(fields, in_copies, events->names[i], 0);
    return region;
}

static json_t *ordinal_to_json(Ordinal ordinal)
{
    if (!ordinal.is_set)
        return NULL;
    return json_pack("{s:I, s:I}", "index", (json_int_t)ordinal.index, "size", (json_int_t)ordinal.size);
}

static Ordinal ordinal_from_json(Fields *fields, const json_t *stored, const char *key)
{
    const json_t *object = field_object(fields, stored, key);
    if (!object)
        return (Ordinal){0};
    Ordinal ordinal = {true, field_count(fields, object, "index", -1), field_count(fields, object, "size", -1)};
    if (ordinal.index < 0 || ordinal.size < 0)
        fields_reject(fields, key);
    return ordinal;
}

static json_t *engine_to_json(const EngineRecord *engine)
{
    json_t *object = json_object();
    json_put(object, "name", json_text_if_any(engine->name));
    json_put(object, "version", json_text_if_any(engine->version));
    json_put(object, "command", engine->command.count ? json_texts(engine->command) : NULL);
    return object;
}

static EngineRecord engine_from_json(Fields *fields, const json_t *object)
{
    return (EngineRecord){field_text(fields, object, "name"), field_text(fields, object, "version"),
                          field_texts(fields, object, "command")};
}

static json_t *instrumentation_to_json(const Instrumentation *instrumentation)
{
    if (!instrumentation->began)
        return NULL;
    return json_pack("{s:o, s:o*, s:I}", "began", json_text(instrumentation->began), "reason",
                     json_text_if_any(instrumentation->reason), "switches", (json_int_t)instrumentation->switches);
}

static Instrumentation instrumentation_from_json(Fields *fields, const json_t *object)
{
    return (Instrumentation){field_text(fields, object, "began"), field_text(fields, object, "reason"),
                             field_count(fields, object, "switches", 0)};
}

static json_t *own_code_to_json(const OwnCode *own)
{
    if (own->paths.count == 0)
        return NULL;
    return json_pack("{s:o, s:o}", "paths", json_texts(own->paths), "from", json_texts(own->folders));
}

static OwnCode own_code_from_json(Fields *fields, const json_t *object)
{
    return (OwnCode){field_texts(fields, object, "paths"), field_texts(fields, object, "from")};
}

static json_t *cases_to_json(const Record *record)
{
    json_t *cases = record->has_cases ? json_object() : NULL;
    EACH (listed, record->cases)
        json_put(cases, listed->name,
                 json_pack("{s:o, s:i}", "folder", json_text(listed->folder), "status", listed->status));
    return cases;
}

static void cases_from_json(Fields *fields, json_t *cases, Record *record)
{
    record->has_cases = cases != NULL;
    const char *name;
    json_t *object;
    json_object_foreach (cases, name, object) {
        CaseRecord listed = {copy(fields->arena, name), field_text(fields, object, "folder"),
                             (int)field_count(fields, object, "status", -1)};
        if (!listed.folder || listed.status < 0)
            fields_reject(fields, "cases");
        PUSH(fields->arena, record->cases, listed);
    }
}

static json_t *missing_to_json(Indexes missing)
{
    json_t *array = missing.count ? json_array() : NULL;
    EACH (index, missing)
        json_array_append_new(array, json_integer(*index));
    return array;
}

static Indexes missing_from_json(Fields *fields, const json_t *array)
{
    Indexes missing = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        int64_t index;
        if (!json_to_count(json_array_get(array, i), &index))
            fields_reject(fields, "missing");
        PUSH(fields->arena, missing, index);
    }
    return missing;
}

json_t *record_to_json(const Record *record)
{
    const Ending *ending = &record->ending;
    bool is_one_execution = record->seconds >= 0;
    json_t *object = json_object(), *regions = json_object();
    EACH (region, record->regions)
        json_put(regions, region->name, region_to_json(region));
    json_put(object, "format", json_integer(RUN_FORMAT));
    json_put(object, "profrun", json_text_if_any(record->profrun_version));
    json_put(object, "profile", json_text_if_any(record->profile));
    json_put(object, "finished", json_text_if_any(record->finished));
    json_put(object, "command", json_texts(record->command));
    json_put(object, "exit",
             ending->signal ? json_pack("{s:i}", "signal", ending->signal) : json_pack("{s:i}", "code", ending->code));
    json_put(object, "engine", engine_to_json(&record->engine));
    json_put(object, "regions", regions);
    json_put(object, "warnings", json_texts(record->warnings));
    json_put(object, "seconds", is_one_execution ? json_real(record->seconds) : NULL);
    json_put(object, "instrumentation", instrumentation_to_json(&record->instrumentation));
    json_put(object, "timed_out", json_true_if(ending->timed_out));
    json_put(object, "stopped", json_text_if_any(ending->stopped));
    json_put(object, "lost_counts", json_true_if(ending->lost_counts));
    json_put(object, "links", record->links.count ? json_texts(record->links) : NULL);
    json_put(object, "engine_files",
             is_one_execution || record->engine_files.count ? json_texts(record->engine_files) : NULL);
    json_put(object, "fingerprint", fingerprint_to_json(&record->fingerprint));
    json_put(object, "aliases", aliases_to_json(record->aliases));
    json_put(object, "own_code", own_code_to_json(&record->own_code));
    json_put(object, "cases", cases_to_json(record));
    json_put(object, "harness", json_text_if_any(record->harness));
    json_put(object, "failed_tests", record->failed_tests.count ? json_texts(record->failed_tests) : NULL);
    json_put(object, "selection", json_true_if(record->is_selection));
    json_put(object, "base_commit", json_text_if_any(record->base_commit));
    json_put(object, "rank", ordinal_to_json(record->rank));
    json_put(object, "shard", ordinal_to_json(record->shard));
    json_put(object, "missing", missing_to_json(record->missing));
    return object;
}

/* All but the regions. */
static Record heading_from_json(Fields *fields, const json_t *stored)
{
    const json_t *exit = field_object(fields, stored, "exit");
    Record record = {
        .profrun_version = field_text(fields, stored, "profrun"),
        .profile = field_text(fields, stored, "profile"),
        .finished = field_text(fields, stored, "finished"),
        .command = field_texts(fields, stored, "command"),
        .ending = {(int)field_count(fields, exit, "code", 0), (int)field_count(fields, exit, "signal", 0),
                   field_flag(fields, stored, "timed_out"), field_text(fields, stored, "stopped"),
                   field_flag(fields, stored, "lost_counts")},
        .seconds = field_real(fields, stored, "seconds", -1),
        .engine = engine_from_json(fields, field_object(fields, stored, "engine")),
        .engine_files = field_texts(fields, stored, "engine_files"),
        .links = field_texts(fields, stored, "links"),
        .instrumentation = instrumentation_from_json(fields, field_object(fields, stored, "instrumentation")),
        .fingerprint = fingerprint_from_json(fields, stored),
        .aliases = aliases_from_json(fields, stored),
        .own_code = own_code_from_json(fields, field_object(fields, stored, "own_code")),
        .harness = field_text(fields, stored, "harness"),
        .failed_tests = field_texts(fields, stored, "failed_tests"),
        .is_selection = field_flag(fields, stored, "selection"),
        .base_commit = field_text(fields, stored, "base_commit"),
        .rank = ordinal_from_json(fields, stored, "rank"),
        .shard = ordinal_from_json(fields, stored, "shard"),
        .missing = missing_from_json(fields, field_array(fields, stored, "missing")),
        .warnings = field_texts(fields, stored, "warnings"),
    };
    cases_from_json(fields, field_object(fields, stored, "cases"), &record);
    return record;
}

/* A run with no engine was merged from bare callgrind files, and format 1 wrote their unknown calls as 0. */
static void upgrade_from_format_1(Record *record)
{
    EACH (region, record->regions)
        if (!record->engine.name && region->calls == 0)
            region->calls = UNKNOWN_CALLS;
}

static bool record_from_json(Arena *arena, const json_t *stored, const char *path, Record *record, Error *error)
{
    Fields fields = {.arena = arena};
    *record = heading_from_json(&fields, stored);
    json_t *regions = field_object(&fields, stored, "regions"), *region;
    if (!regions || fields.wrong_key)
        return FAIL(error, "%s is damaged: \"%s\" is missing or makes no sense", path,
                    regions ? fields.wrong_key : "regions");
    const char *name;
    json_object_foreach (regions, name, region) {
        PUSH(arena, record->regions, region_from_json(&fields, name, region));
        if (fields.wrong_key)
            return FAIL(error, "%s is damaged: \"%s\" of region '%s' is missing or makes no sense", path,
                        fields.wrong_key, name);
    }
    if (field_count(&fields, stored, "format", RUN_FORMAT) == 1)
        upgrade_from_format_1(record);
    return true;
}

bool record_read(Arena *arena, const char *path, Record *record, Error *error)
{
    *record = (Record){0};
    json_t *stored = json_read_stored(path, RUN_FORMAT, error);
    bool ok = stored && record_from_json(arena, stored, path, record, error);
    json_decref(stored);
    return ok;
}

bool record_write(const Record *record, const char *path, Error *error)
{
    json_t *object = record_to_json(record);
    bool ok = json_write_file(object, path, 0, error);
    json_decref(object);
    return ok;
}
