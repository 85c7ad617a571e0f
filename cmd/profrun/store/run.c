#include "store/run.h"

#include <sys/stat.h>

#include "base/files.h"
#include "base/unicode.h"
#include "store/record.h"

bool counts_from_json(const json_t *object, Events *events, Count *counts)
{
    const char *key;
    json_t *value;
    events->count = 0;
    json_object_foreach ((json_t *)object, key, value) {
        if (events->count == MOST_EVENTS || !json_to_count(value, &counts[events->count]))
            return false;
        events->names[events->count++] = intern(key);
    }
    return events->count > 0;
}

Strings record_files(Arena *arena, const json_t *record)
{
    Strings names = json_to_strings(arena, json_object_get(record, "engine_files"));
    const char *key;
    json_t *member;
    json_object_foreach (json_object_get(record, "regions"), key, member) {
        Strings files = json_to_strings(arena, json_object_get(member, "files"));
        EACH (file, files)
            PUSH(arena, names, *file);
    }
    json_object_foreach (json_object_get(record, "cases"), key, member)
        PUSH(arena, names, copy(arena, json_member_text(member, "folder", "")));
    return names;
}

bool record_failed(const json_t *record)
{
    const json_t *exit = json_object_get(record, "exit");
    return json_object_get(exit, "signal") || json_number_value(json_object_get(exit, "code")) != 0 ||
           json_object_get(record, "timed_out") || json_object_get(record, "stopped");
}

bool region_failed(const json_t *region)
{
    return json_object_get(region, "empty") && !json_is_true(json_object_get(region, "optional"));
}

/* Its totals are filled in when it is loaded. */
static bool open_bare(Arena *arena, Run *run, Error *error)
{
    run->is_bare = true;
    Header header = {.calls = -1};
    if (is_file(run->path) && !read_header(run->path, &header, error))
        return false;
    const char *name = as_utf8(arena, header.region ? header.region : path_base(run->path));
    run->record = json_pack("{s:i, s:{s:{s:o, s:{}, s:i, s:[o]}}, s:[]}", "format", RUN_FORMAT, "regions", name,
                            "calls", header.calls < 0 ? json_null() : json_integer(header.calls), "totals", "estimated",
                            0, "files", json_text(run->path), "warnings");
    PUSH(arena, run->regions,
         (RunRegion){name, run->path, json_object_get(json_object_get(run->record, "regions"), name)});
    return true;
}

static bool list_regions(Arena *arena, Run *run, Error *error)
{
    json_t *regions = json_object_get(run->record, "regions"), *region;
    if (!json_is_object(regions))
        return FAIL(error, "%s/" RUN_RECORD " is damaged: it has no \"regions\"", run->path);
    const char *name;
    json_object_foreach (regions, name, region) {
        const char *file = json_string_value(json_array_get(json_object_get(region, "files"), 0));
        Events events;
        Count totals[MOST_EVENTS];
        if (!counts_from_json(json_object_get(region, "totals"), &events, totals) || (file && !path_stays_inside(file)))
            return FAIL(error,
                        "%s/" RUN_RECORD " is damaged: region '%s' has no whole totals, or a file outside the folder",
                        run->path, name);
        PUSH(arena, run->regions, (RunRegion){name, file ? path_join(arena, run->path, file) : NULL, region});
    }
    return true;
}

bool run_open(Arena *arena, const char *path, Run *run, Error *error)
{
    *run = (Run){.path = equal(path_base(path), RUN_RECORD) ? path_folder(arena, path) : path};
    if (!path_real(arena, path) && !starts_with(path, "/dev/"))
        return FAIL(error, "%s: no such run folder or file", path);
    if (!is_folder(run->path))
        return open_bare(arena, run, error);
    const char *record = path_join(arena, run->path, RUN_RECORD), *latest = path_join(arena, run->path, "latest");
    if (!is_file(record) && is_file(path_join(arena, latest, RUN_RECORD)))
        return run_open(arena, latest, run, error);
    if (!is_file(record))
        return FAIL(error, "%s has no " RUN_RECORD ", so it is not a finished run%s", path,
                    is_folder(path_join(arena, path, "rank-0"))
                        ? "\n  it holds ranks; join them with `profrun merge -o DIR`"
                        : "");
    return (run->record = json_read_stored(record, RUN_FORMAT, error)) && list_regions(arena, run, error);
}

void run_close(Run *run)
{
    json_decref(run->record);
    run->record = NULL;
}

const char *region_name_in_profile(const char *listed, bool has_cases)
{
    const char *slash = has_cases ? strchr(listed, '/') : NULL;
    return slash ? slash + 1 : listed;
}

bool region_is_chosen(Arena *arena, const char *listed, bool has_cases, Strings names, Strings *matched)
{
    const char *own = region_name_in_profile(listed, has_cases);
    size_t before = matched->count;
    EACH (name, names)
        if (equal(listed, *name) || equal(own, *name) || (own != listed && after(listed, *name) == own - 1))
            PUSH(arena, *matched, *name);
    return names.count == 0 || matched->count > before;
}

bool run_select(Arena *arena, Run *run, Strings names, Error *error)
{
    Strings known = {0}, matched = {0};
    size_t kept = 0;
    bool has_cases = json_object_get(run->record, "cases") != NULL;
    EACH (region, run->regions) {
        PUSH(arena, known, region->name);
        if (region_is_chosen(arena, region->name, has_cases, names, &matched))
            run->regions.items[kept++] = *region;
    }
    run->regions.count = kept;
    EACH (name, names)
        if (!strings_contain(matched, *name))
            return FAIL(error, "no region named '%s' in %s; it has: %s", *name, run->path, join_some(arena, known, 20));
    return true;
}

bool run_load(const Run *run, const RunRegion *region, unsigned keep, Costs *costs, Error *error)
{
    Events events;
    Count totals[MOST_EVENTS];
    counts_from_json(json_object_get(region->record, "totals"), &events, totals);
    if (!region->path) {
        costs_init(costs, &events);
        return true;
    }
    if (!costs_load(region->path, keep, costs, error))
        return false;
    if (run->is_bare)
        return json_object_set_new((json_t *)region->record, "totals", counts_json(&costs->events, costs->totals)) == 0;
    for (size_t i = 0; i < events.count; i++) {
        int event = events_find(&costs->events, events.names[i]);
        if (event < 0 || costs->totals[event] != totals[i])
            return FAIL(error, "%s does not agree with " RUN_RECORD " on the total of %s; one of them was changed",
                        region->path, events.names[i]);
    }
    return true;
}

Count run_region_calls(const RunRegion *region)
{
    Count calls;
    return json_to_count(json_object_get(region->record, "calls"), &calls) ? calls : -1;
}

const char *run_find_latest(Arena *arena, const char *root, bool is_series, Error *error)
{
    Strings names = is_series ? split(arena, ".", ' ') : list_folder(arena, root);
    const char *newest = NULL;
    struct timespec newest_time = {0};
    EACH (name, names) {
        const char *path = is_series ? path_join(arena, root, "latest") : format(arena, "%s/%s/latest", root, *name);
        struct stat status;
        if (stat(path_join(arena, path, RUN_RECORD), &status) != 0)
            continue;
        if (status.st_mtim.tv_sec != newest_time.tv_sec ? status.st_mtim.tv_sec > newest_time.tv_sec
                                                        : status.st_mtim.tv_nsec >= newest_time.tv_nsec) {
            newest = path;
            newest_time = status.st_mtim;
        }
    }
    if (!newest)
        error_set(error, STATUS_FAILED, "there is no finished run in %s; name a run folder or a callgrind file", root);
    return newest;
}
