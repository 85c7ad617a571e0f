#include "store/record.h"

#include <sys/wait.h>
#include <time.h>

#include "base/unicode.h"
#include "base/version.h"
#include "store/run.h"

json_t *counts_json(const Events *events, const Count *counts)
{
    SCRATCH(arena);
    json_t *object = json_object();
    for (size_t i = 0; i < events->count; i++)
        json_object_set_new(object, as_utf8(&arena, events->names[i]), json_integer(counts[i]));
    return object;
}

json_t *record_of_exit(int wait_status)
{
    return WIFSIGNALED(wait_status) ? json_pack("{s:i}", "signal", WTERMSIG(wait_status))
                                    : json_pack("{s:i}", "code", WEXITSTATUS(wait_status));
}

static json_t *inlined_in(const InlineCheck *inlines, const char *region)
{
    SCRATCH(arena);
    Strings places = {0};
    EACH (inlined, inlines->found)
        if (equal(inlined->target->region->name.text, region))
            EACH (caller, inlined->callers)
                PUSH(&arena, places, format(&arena, "%s into %s", inlined->name, *caller));
    SORT(places, compare_strings);
    return places.count ? json_texts(places) : NULL;
}

static void fill_region(json_t *object, const Measured *region, const InlineCheck *inlines, const RunFolder *folder)
{
    const Tally *tally = &region->tally;
    const CallSpread *spread = &region->spread;
    json_t *fields =
        json_pack("{s:I, s:o, s:I, s:o, s:o*, s:o*, s:o*, s:s*, s:s*, s:o*, s:o*}", "calls", (json_int_t)tally->calls,
                  "totals", counts_json(&tally->costs.events, tally->costs.totals), "estimated",
                  (json_int_t)tally->estimated, "files", json_texts(run_folder_files_of(folder, region->name)), "empty",
                  region->why_empty ? json_text(region->why_empty) : NULL, "optional",
                  region->optional ? json_true() : NULL, "upper_bound", tally->is_upper_bound ? json_true() : NULL,
                  "inner_calls", region->inner_calls_are_bounds ? "upper bounds" : NULL, "accuracy", region->accuracy,
                  "inlined", inlined_in(inlines, region->name), "per_call",
                  spread->dearest ? json_pack("{s:I, s:I, s:I, s:I}", "min", (json_int_t)spread->least, "median",
                                              (json_int_t)spread->median, "max", (json_int_t)spread->most, "dearest",
                                              (json_int_t)spread->dearest)
                                  : NULL);
    json_object_update_new(object, fields);
}

json_t *record_of_gathering(const char *profile)
{
    char stamp[32];
    struct tm parts;
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
    return json_pack("{s:i, s:s, s:o, s:s, s:[], s:{s:i}, s:{}, s:{}, s:[]}", "format", RUN_FORMAT, "profrun",
                     PROFRUN_VERSION, "profile", json_text(profile), "finished", stamp, "command", "exit", "code", 0,
                     "engine", "regions", "warnings");
}

json_t *record_of_run(const Job *job, const Engine *engine, const Plan *plan, const Measurement *measurement,
                      const InlineCheck *inlines, const RunFolder *folder)
{
    json_t *record = record_of_gathering(job->profile->name);
    json_t *began = measurement->began_at ? json_pack("{s:o, s:o, s:I}", "began", json_text(measurement->began_at),
                                                      "reason", json_text(measurement->began_because), "switches",
                                                      (json_int_t)measurement->switches)
                                          : NULL;
    json_object_update_new(
        record,
        json_pack("{s:o, s:o, s:{s:s, s:o, s:o}, s:o, s:f, s:o*, s:o*, s:o*, s:o, s:o}", "command",
                  json_texts(job->command), "exit", record_of_exit(measurement->outcome.status), "engine", "name",
                  engine->name, "version", json_text(plan->version), "command", json_texts(measurement->command),
                  "warnings", json_texts(measurement->warnings), "seconds",
                  (double)(int64_t)(measurement->outcome.seconds * 1000) / 1000, "instrumentation", began, "timed_out",
                  measurement->outcome.timed_out ? json_true() : NULL, "stopped",
                  measurement->stopped ? json_text(measurement->stopped) : NULL, "engine_files",
                  json_texts(run_folder_files_of(folder, NULL)), "fingerprint", fingerprint_of(job, engine, plan)));
    EACH (limited, job->targets->limited)
        if (limited->aliases.count)
            json_object_set_new(json_child(record, "aliases"), limited->name, json_texts(limited->aliases));
    EACH (region, measurement->regions)
        fill_region(json_child(json_object_get(record, "regions"), region->name), region, inlines, folder);
    return record;
}

static json_t *prefixed(const json_t *strings, const char *prefix)
{
    SCRATCH(arena);
    Strings items = json_to_strings(&arena, strings);
    EACH (item, items)
        *item = format(&arena, "%s%s", prefix, *item);
    return json_texts(items);
}

void record_add_case(json_t *record, const char *name, const char *subfolder, int status, const json_t *of_case)
{
    SCRATCH(arena);
    json_object_update_new(json_child(json_child(record, "cases"), name),
                           json_pack("{s:o, s:i}", "folder", json_text(subfolder), "status", status));
    if (!of_case)
        return;
    if (!json_object_get(record, "fingerprint")) {
        json_object_set(record, "fingerprint", json_object_get(of_case, "fingerprint"));
        json_object_set(record, "aliases", json_object_get(of_case, "aliases"));
        json_object_set_new(record, "engine", json_deep_copy(json_object_get(of_case, "engine")));
        json_object_del(json_object_get(record, "engine"), "command");
    }
    json_t *exit = json_object_get(of_case, "exit"),
           *warnings = prefixed(json_object_get(of_case, "warnings"), format(&arena, "case '%s': ", name));
    if (exit && !record_failed(record))
        json_object_set(record, "exit", exit);
    json_array_extend(json_object_get(record, "warnings"), warnings);
    json_decref(warnings);
    const char *key;
    json_t *region;
    json_object_foreach (json_object_get(of_case, "regions"), key, region) {
        json_t *listed = json_child(json_object_get(record, "regions"), format(&arena, "%s/%s", name, key));
        json_object_update(listed, region);
        json_object_set_new(listed, "files",
                            prefixed(json_object_get(region, "files"), format(&arena, "%s/", subfolder)));
    }
}
