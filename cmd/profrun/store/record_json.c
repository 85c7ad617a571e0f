#include "store/record_json.h"

#include "store/result_json.h"
#include "store/upgrade.h"

/* Each writer is next to its reader. */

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
    json_put(object, "command", json_texts_if_any(engine->command));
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

static json_t *sources_to_json(const Table *sources)
{
    json_t *object = sources->count ? json_object() : NULL;
    EACH_ROW (const SourceText, source, *sources)
        json_put(object, source->path, json_pack("{s:s*, s:s*}", "build", source->build, "marks", source->marks));
    return object;
}

static void sources_from_json(Fields *fields, json_t *sources, Record *record)
{
    const char *path;
    json_t *source;
    json_object_foreach (sources, path, source)
        record_add_source(
            fields->arena, record,
            (SourceText){intern(path), field_name(fields, source, "marks"), field_name(fields, source, "build")});
}

/* A time in nanoseconds has too many digits for other JSON parsers, so it is stored as a string. */
static json_t *inputs_to_json(const Table *inputs)
{
    SCRATCH(arena);
    json_t *object = inputs->count ? json_object() : NULL;
    EACH_ROW (const Input, input, *inputs)
        json_put(object, input->path,
                 json_pack("{s:I, s:s, s:s*}", "size", (json_int_t)input->size, "modified",
                           format(&arena, "%lld", (long long)input->modified), "digest", input->digest));
    return object;
}

static void inputs_from_json(Fields *fields, json_t *inputs, Record *record)
{
    const char *path;
    json_t *input;
    json_object_foreach (inputs, path, input) {
        Name modified = field_name(fields, input, "modified");
        inputs_add(fields->arena, &record->inputs,
                   (Input){intern(path), field_count(fields, input, "size", 0),
                           modified ? strtoll(modified, NULL, 10) : 0, field_name(fields, input, "digest")});
    }
}

static json_t *changed_to_json(ChangedFunctions changed)
{
    json_t *array = changed.count ? json_array() : NULL;
    EACH (names, changed)
        json_array_append_new(array, json_pack("{s:o}", "names", json_texts(*names)));
    return array;
}

static ChangedFunctions changed_from_json(Fields *fields, const json_t *array)
{
    ChangedFunctions changed = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        PUSH(fields->arena, changed, field_texts(fields, json_array_get(array, i), "names"));
    return changed;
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
    SCRATCH(arena);
    const Ending *ending = &record->ending;
    bool is_one_execution = record->seconds >= 0;
    json_t *object = json_object();
    json_put(object, "format", json_integer(STORED_FORMAT));
    json_put(object, "profrun", json_text_if_any(record->profrun_version));
    json_put(object, "profile", json_text_if_any(record->profile));
    json_put(object, "finished", json_text_if_any(record->finished));
    json_put(object, "command", json_texts(record->command));
    json_put(object, "exit",
             ending->signal ? json_pack("{s:i}", "signal", ending->signal) : json_pack("{s:i}", "code", ending->code));
    json_put(object, "engine", engine_to_json(&record->engine));
    json_put(object, "harness", json_text_if_any(record->harness));
    results_to_json(record->regions, FORM_WHOLE, object);
    json_put(object, "warnings", json_texts(record_warnings(&arena, record)));
    json_put(object, "caveats", caveats_to_json(record->caveats, FORM_WHOLE));
    json_put(object, "seconds", is_one_execution ? json_real(record->seconds) : NULL);
    json_put(object, "instrumentation", instrumentation_to_json(&record->instrumentation));
    json_put(object, "timed_out", json_true_if(ending->timed_out));
    json_put(object, "stopped", json_text_if_any(ending->stopped));
    json_put(object, "interrupted", json_true_if(ending->interrupted));
    json_put(object, "lost_counts", json_true_if(ending->lost_counts));
    json_put(object, "links", json_texts_if_any(record->links));
    json_put(object, "engine_files",
             is_one_execution || record->engine_files.count ? json_texts(record->engine_files) : NULL);
    json_put(object, "aliases", aliases_to_json(record->aliases));
    json_put(object, "own_code", own_code_to_json(&record->own_code));
    json_put(object, "cases", cases_to_json(record));
    json_put(object, "failed_tests", json_texts_if_any(record->failed_tests));
    json_put(object, "selection", json_true_if(record->is_selection));
    json_put(object, "merged", json_true_if(record->is_merged));
    json_put(object, "base_commit", json_text_if_any(record->base_commit));
    json_put(object, "rank", ordinal_to_json(record->rank));
    json_put(object, "shard", ordinal_to_json(record->shard));
    json_put(object, "missing", missing_to_json(record->missing));
    json_put(object, "changed", changed_to_json(record->changed));
    json_put(object, "unmeasured", json_texts_if_any(record->unmeasured));
    json_put(object, "conditions", json_text_if_any(record->conditions));
    json_put(object, "objects", json_texts_if_any(record->objects));
    json_put(object, "inputs", inputs_to_json(&record->inputs));
    json_put(object, "sources", sources_to_json(&record->sources));
    return object;
}

/* Reads every field except the regions. */
static Record run_fields_from_json(Fields *fields, const json_t *stored)
{
    const json_t *exit = field_object(fields, stored, "exit");
    Record record = {
        .profrun_version = field_text(fields, stored, "profrun"),
        .profile = field_text(fields, stored, "profile"),
        .finished = field_text(fields, stored, "finished"),
        .command = field_texts(fields, stored, "command"),
        .ending = {.code = (int)field_count(fields, exit, "code", 0),
                   .signal = (int)field_count(fields, exit, "signal", 0),
                   .timed_out = field_flag(fields, stored, "timed_out"),
                   .stopped = field_text(fields, stored, "stopped"),
                   .interrupted = field_flag(fields, stored, "interrupted"),
                   .lost_counts = field_flag(fields, stored, "lost_counts")},
        .seconds = field_real(fields, stored, "seconds", -1),
        .engine = engine_from_json(fields, field_object(fields, stored, "engine")),
        .engine_files = field_texts(fields, stored, "engine_files"),
        .links = field_texts(fields, stored, "links"),
        .instrumentation = instrumentation_from_json(fields, field_object(fields, stored, "instrumentation")),
        .aliases = aliases_from_json(fields, stored),
        .own_code = own_code_from_json(fields, field_object(fields, stored, "own_code")),
        .harness = field_text(fields, stored, "harness"),
        .failed_tests = field_texts(fields, stored, "failed_tests"),
        .is_selection = field_flag(fields, stored, "selection"),
        .base_commit = field_text(fields, stored, "base_commit"),
        .rank = ordinal_from_json(fields, stored, "rank"),
        .shard = ordinal_from_json(fields, stored, "shard"),
        .missing = missing_from_json(fields, field_array(fields, stored, "missing")),
        .is_merged = field_flag(fields, stored, "merged"),
        .caveats = caveats_from_json(fields, stored, NULL),
        .changed = changed_from_json(fields, field_array(fields, stored, "changed")),
        .unmeasured = field_texts(fields, stored, "unmeasured"),
        .conditions = field_text(fields, stored, "conditions"),
        .objects = field_texts(fields, stored, "objects"),
    };
    sources_from_json(fields, field_object(fields, stored, "sources"), &record);
    inputs_from_json(fields, field_object(fields, stored, "inputs"), &record);
    cases_from_json(fields, field_object(fields, stored, "cases"), &record);
    return record;
}

static bool record_from_json(Arena *arena, const json_t *stored, const char *path, Record *record, Error *error)
{
    Fields fields = {.arena = arena};
    *record = run_fields_from_json(&fields, stored);
    if (fields.wrong_key)
        return FAIL(error, "%s is damaged: \"%s\" is missing or invalid", path, fields.wrong_key);
    return results_from_json(arena, stored, path, &record->regions, error);
}

bool record_read(Arena *arena, const char *path, Record *record, Error *error)
{
    *record = (Record){0};
    json_t *stored = read_upgraded(path, error);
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
