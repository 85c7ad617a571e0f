#include "run/history/timeline.h"

#include "gate/health.h"
#include "gate/limits.h"
#include "run/against/inputs.h"

static bool is_whole(const Timeline *timeline, const Record *record, const Result *result)
{
    Limit on_event = {.name = timeline->event ? timeline->event : result->events.names[0], .relative = true};
    return !result->why_empty && !limit_lacks_work(&on_event, result) && !result_is_of_failure(record, result);
}

void timeline_keep_whole(const Timeline *timeline, Record *record)
{
    bool has_some = !health_of(record).is_partial || failure_spares_some(record);
    KEEP_THOSE(record->regions, region, has_some && is_whole(timeline, record, region));
}

bool timeline_open(Arena *arena, const Timeline *timeline, size_t commit, bool keeps_all, StoredRun *run, Error *error)
{
    if (!stored_run_open(arena, path_join(arena, timeline->folder, timeline->known[commit].kept->run), run, error))
        return false;
    run->record.base_commit = timeline->commits.items[commit].id;
    if (!keeps_all)
        timeline_keep_whole(timeline, &run->record);
    return true;
}

static Name digest_now(Timeline *timeline, Name path)
{
    UsedFile *file = table_put(timeline->arena, &timeline->digests, &path);
    file->digest = file->digest ? file->digest : digest_of(path);
    return file->digest;
}

/* Gives the commit's result to the neighbouring commits that change nothing in its footprint. */
static void spread(Timeline *timeline, size_t commit)
{
    Knowledge *known = timeline->known;
    const Footprint *footprint = &known[commit].kept->footprint;
    const Commit *commits = timeline->commits.items;
    for (size_t i = commit + 1;
         i < timeline->commits.count && !known[i].kept && footprint_is_untouched(footprint, &commits[i]); i++)
        known[i] = known[commit];
    for (size_t i = commit; i > 0 && !known[i - 1].kept && footprint_is_untouched(footprint, &commits[i]); i--)
        known[i - 1] = known[commit];
}

/* False if the commit's run folder cannot be read. */
static bool take(Timeline *timeline, size_t commit, const Kept *kept)
{
    SCRATCH(arena);
    StoredRun run = {0};
    Error ignored;
    Knowledge *known = &timeline->known[commit];
    *known = (Knowledge){kept, commit, false};
    if (kept->run && !timeline_open(&arena, timeline, commit, false, &run, &ignored))
        *known = (Knowledge){0};
    known->has_figures = known->kept && run.record.regions.count > 0;
    return known->kept != NULL;
}

static bool still_holds(Timeline *timeline, size_t commit, const Kept *kept)
{
    SCRATCH(arena);
    Profile profile = timeline->profile;
    if (kept->was_cut_off && kept->sitting != timeline->sitting)
        return false;
    EACH_ROW (const UsedFile, input, kept->inputs)
        if (digest_now(timeline, input->path) != input->digest)
            return false;
    return equal(kept->names, use_names_of_commit(&arena, timeline->renames, commit, &profile));
}

/* If the commit reuses another commit's run, that run may since have been redone in another tree. So the tree's path is
 * taken from the run's owner. */
static const Kept *read_with_run(const Timeline *timeline, const char *commit)
{
    SCRATCH(arena);
    Kept *kept = kept_read(timeline->arena, timeline->folder, commit);
    if (!kept || !kept->run || equal(kept->run, commit))
        return kept;
    const Kept *owner = kept_read(&arena, timeline->folder, kept->run);
    kept->top = owner ? intern(owner->top) : NULL;
    return owner ? kept : NULL;
}

void timeline_load(Timeline *timeline)
{
    timeline->known = NEW(timeline->arena, Knowledge, timeline->commits.count);
    for (size_t i = 0; i < timeline->commits.count; i++) {
        const Kept *kept = read_with_run(timeline, timeline->commits.items[i].id);
        if (kept && still_holds(timeline, i, kept))
            take(timeline, i, kept);
    }
    for (size_t i = 0; i < timeline->commits.count; i++)
        if (timeline->known[i].kept && timeline->known[i].owner == i)
            spread(timeline, i);
}

bool timeline_take(Timeline *timeline, size_t commit, Error *error)
{
    const char *id = timeline->commits.items[commit].id;
    const Kept *kept = kept_read(timeline->arena, timeline->folder, id);
    if (!kept || !take(timeline, commit, kept))
        return FAIL(error, "the result of commit %.7s could not be kept in %s", id, timeline->folder);
    EACH_ROW (const UsedFile, input, kept->inputs) {
        Name first = digest_now(timeline, input->path);
        if (first != input->digest && *first && *input->digest && !is_folder(input->path))
            return FAIL(
                error,
                "%s has changed while the commits were measured, so they had different inputs\n  if the program "
                "writes it, keep it in the tree: each commit then gets a copy",
                input->path);
    }
    spread(timeline, commit);
    return true;
}
