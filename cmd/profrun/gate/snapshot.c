#include "gate/snapshot.h"

#include "gate/verdict.h"

bool snapshot_of_run(Arena *arena, const StoredRun *run, Snapshot *snapshot, Error *error)
{
    const Record *record = &run->record;
    *snapshot = (Snapshot){.path = run->path,
                           .profile = record->profile,
                           .fingerprint = record->fingerprint,
                           .aliases = record->aliases,
                           .is_bare = run->is_bare,
                           .has_cases = record->has_cases,
                           .is_partial = verdict_of(record).is_partial,
                           .is_one_rank = record->rank.is_set && record->rank.size != 1};
    EACH (region, record->regions) {
        Outline outline = {.name = region->name,
                           .calls = region->calls,
                           .failed = region_failed(region),
                           .inner_calls_are_bounds = region->inner_calls_are_bounds,
                           .is_inlining_unknown = region->is_inlining_unknown,
                           .inlined = region->inlined};
        Costs costs = {0};
        bool ok = stored_run_load(run, region, KEEP_LINES, &costs, error);
        if (ok)
            outline_costs(arena, &costs, &outline);
        costs_release(&costs);
        if (!ok)
            return false;
        PUSH(arena, snapshot->regions, outline);
        if (region->file_warning)
            PUSH(arena, snapshot->file_warnings, region->file_warning);
    }
    return true;
}

const Outline *snapshot_region(const Snapshot *snapshot, const char *name)
{
    EACH (region, snapshot->regions)
        if (equal(region->name, name))
            return region;
    return NULL;
}
