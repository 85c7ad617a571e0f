#include "store/baseline.h"

#include <strings.h>

#include "base/files.h"
#include "store/outline_json.h"
#include "store/record_json.h"
#include "store/result_json.h"
#include "store/series.h"
#include "store/upgrade.h"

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

static bool baseline_from_json(const json_t *stored, StoredRun *baseline, Error *error)
{
    Fields fields = {.arena = baseline->arena};
    Record *record = &baseline->record;
    if (!json_is_baseline(stored) || !json_is_object(json_object_get(stored, "regions")))
        return FAIL(error, "%s is not a baseline: it lacks \"kind\": \"baseline\", or \"regions\"", baseline->path);
    *record = (Record){.profile = field_text(&fields, stored, "profile"),
                       .aliases = aliases_from_json(&fields, stored),
                       .is_selection = field_flag(&fields, stored, "selection")};
    if (fields.wrong_key)
        return FAIL(error, "%s is damaged: \"%s\" is invalid", baseline->path, fields.wrong_key);
    return results_from_json(baseline->arena, stored, baseline->path, &record->regions, error) &&
           outlines_from_json(baseline->arena, stored, baseline->path, record->regions, error);
}

bool baseline_open(Arena *arena, const char *path, StoredRun *baseline, Error *error)
{
    *baseline = (StoredRun){.arena = arena, .path = path, .is_baseline = true};
    if (!path_taken(path))
        return FAIL(error, "the baseline %s is missing; make it with --save-baseline", path);
    json_t *stored = read_upgraded(path, error);
    bool ok = stored && baseline_from_json(stored, baseline, error);
    json_decref(stored);
    return ok;
}

bool baseline_or_run_open(Arena *arena, const char *path, const RowOptions *rows, StoredRun *run, Error *error)
{
    bool is_baseline = is_json_path(path) && !is_folder(path) && !equal(path_base(path), RUN_RECORD);
    return (is_baseline ? baseline_open : stored_run_open)(arena, path, run, error) && outlines_load(run, rows, error);
}
