#include "store/stored_run.h"

#include "base/files.h"
#include "base/unicode.h"
#include "format/reader.h"
#include "store/record_json.h"

static bool open_bare(Arena *arena, StoredRun *run, Error *error)
{
    run->is_bare = true;
    Header header = {.calls = UNKNOWN_CALLS};
    if (is_file(run->path) && !read_header(run->path, &header, error))
        return false;
    RegionRecord region = {as_utf8(arena, header.region ? header.region : path_base(run->path)), .calls = header.calls,
                           .path = run->path};
    PUSH(arena, region.files, run->path);
    PUSH(arena, run->record.regions, region);
    return true;
}

static bool find_region_files(Arena *arena, StoredRun *run, Error *error)
{
    EACH (region, run->record.regions) {
        if (region->files.count == 0)
            continue;
        if (!path_stays_inside(region->files.items[0]))
            return FAIL(error, "%s/" RUN_RECORD " is damaged: region '%s' has a file outside the folder", run->path,
                        region->name);
        region->path = path_join(arena, run->path, region->files.items[0]);
    }
    return true;
}

bool stored_run_open(Arena *arena, const char *path, StoredRun *run, Error *error)
{
    *run = (StoredRun){.path = equal(path_base(path), RUN_RECORD) ? path_folder(arena, path) : path};
    if (!path_real(arena, path) && !starts_with(path, "/dev/"))
        return FAIL(error, "%s: no such run folder or file", path);
    if (!is_folder(run->path))
        return open_bare(arena, run, error);
    const char *record = path_join(arena, run->path, RUN_RECORD), *latest = path_join(arena, run->path, "latest");
    if (!is_file(record) && is_file(path_join(arena, latest, RUN_RECORD)))
        return stored_run_open(arena, latest, run, error);
    if (!is_file(record))
        return FAIL(error, "%s has no " RUN_RECORD ", so it is not a finished run%s", path,
                    is_folder(path_join(arena, path, "rank-0"))
                        ? "\n  it holds ranks; join them with `profrun merge -o DIR`"
                        : "");
    return record_read(arena, record, &run->record, error) && find_region_files(arena, run, error);
}

const char *region_name_in_profile(const char *listed, bool has_cases)
{
    const char *slash = has_cases ? strchr(listed, '/') : NULL;
    return slash ? slash + 1 : listed;
}

bool region_is_chosen(Arena *arena, const char *listed, const char *group, bool has_cases, Strings names,
                      Strings *matched)
{
    const char *own = region_name_in_profile(listed, has_cases);
    size_t before = matched->count;
    EACH (name, names)
        if (equal(listed, *name) || equal(own, *name) || (group && equal(group, *name)) ||
            (own != listed && after(listed, *name) == own - 1))
            PUSH(arena, *matched, *name);
    return names.count == 0 || matched->count > before;
}

bool stored_run_select(Arena *arena, StoredRun *run, Strings names, Error *error)
{
    Strings known = {0}, matched = {0};
    EACH (region, run->record.regions)
        PUSH(arena, known, region->name);
    KEEP_THOSE(run->record.regions, region,
               region_is_chosen(arena, region->name, region->group, run->record.has_cases, names, &matched));
    EACH (name, names)
        if (!strings_contain(matched, *name))
            return FAIL(error, "no region named '%s' in %s; it has: %s", *name, run->path, join_some(arena, known, 20));
    return true;
}

bool stored_run_load(const StoredRun *run, RegionRecord *region, unsigned keep, Costs *costs, Error *error)
{
    if (!region->path) {
        costs_init(costs, &region->events);
        return true;
    }
    if (!costs_load(region->path, keep, costs, error))
        return false;
    SCRATCH(arena);
    if (costs->has_undefined_names)
        region->file_warning = intern(format(
            &arena, "%s uses numbers for names that it never defines, so those are shown as ???; the costs are whole",
            region->path));
    if (run->is_bare) {
        region->events = costs->events;
        memcpy(region->totals, costs->totals, sizeof region->totals);
    }
    for (size_t i = 0; i < region->events.count; i++) {
        int event = events_find(&costs->events, region->events.names[i]);
        if (event < 0 || costs->totals[event] != region->totals[i])
            return FAIL(error, "%s does not agree with " RUN_RECORD " on the total of %s; one of them was changed",
                        region->path, region->events.names[i]);
    }
    return true;
}
