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
    Result region = {.name = as_utf8(arena, header.region ? header.region : path_base(run->path)),
                     .tally.calls = header.calls,
                     .lacks_aliases = true,
                     .path = run->path};
    PUSH(arena, region.files, run->path);
    PUSH(arena, run->record.regions, region);
    return true;
}

static bool find_region_files(Arena *arena, StoredRun *run, Error *error)
{
    EACH (region, run->record.regions) {
        EACH (file, region->files)
            if (!path_stays_inside(*file))
                return FAIL(error, "%s/" RUN_RECORD " is damaged: region '%s' has a file outside the folder", run->path,
                            region->name);
        region->path = region->files.count ? path_join(arena, run->path, region->files.items[0]) : NULL;
    }
    return true;
}

bool stored_run_open(Arena *arena, const char *path, StoredRun *run, Error *error)
{
    *run = (StoredRun){.arena = arena, .path = equal(path_base(path), RUN_RECORD) ? path_folder(arena, path) : path};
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

bool stored_run_select(Arena *arena, StoredRun *run, Strings names, Error *error)
{
    Strings known = {0}, matched = {0};
    EACH (region, run->record.regions)
        PUSH(arena, known, region->name);
    KEEP_THOSE(run->record.regions, region, result_is_chosen(arena, region, names, &matched));
    run->record.is_selection |= names.count > 0;
    EACH (name, names)
        if (!strings_contain(matched, *name))
            return FAIL(error, "no region named '%s' in %s; it has: %s", *name, run->path, join_some(arena, known, 20));
    return true;
}

static void describe_bare(const Costs *costs, Result *region)
{
    region->events = costs->events;
    memcpy(region->totals, costs->totals, sizeof region->totals);
    region->inner_calls_are_unknown = costs->omits_calls && !costs_count_calls(costs);
    region->optional = costs->functions.count == 0;
    region->why_empty = region->optional ? "its file has no costs" : NULL;
}

bool stored_run_load(const StoredRun *run, Result *region, unsigned keep, Costs *costs, Error *error)
{
    if (!region->path) {
        costs_init(costs, &region->events);
        return true;
    }
    if (!costs_load(region->path, keep, costs, error))
        return false;
    if (costs->has_undefined_names)
        WARN(run->arena, region->caveats, NOTE_FILE,
             "%s uses numbers for names that it never defines, so those are shown as ???; no cost is lost",
             region->path);
    if (run->is_bare)
        describe_bare(costs, region);
    for (size_t i = 0; i < region->events.count; i++) {
        int event = events_find(&costs->events, region->events.names[i]);
        if (event < 0 || costs->totals[event] != region->totals[i])
            return FAIL(error, "%s does not agree with " RUN_RECORD " on the total of %s; one of them was changed",
                        region->path, region->events.names[i]);
    }
    return true;
}

const char *stored_run_title(Arena *arena, const StoredRun *run)
{
    return run->record.base_commit ? base_title(arena, run->record.base_commit) : run->path;
}
