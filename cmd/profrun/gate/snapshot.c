#include "gate/snapshot.h"

#include "analysis/source.h"
#include "gate/verdict.h"

/* Hiding changes `costs` and `source`. */
static const OutlineFunctions *rows_of(Arena *arena, Costs *costs, Costs *source, const RowOptions *options,
                                       NameFilter hidden)
{
    OutlineFunctions *rows = NEW(arena, OutlineFunctions, 1);
    bool is_of_functions = options->grouping != BY_FILE && options->grouping != BY_OBJECT;
    costs = options->grouping == BY_SOURCE && costs->has_inlined_code ? source : costs;
    if (hidden.matches)
        costs_hide(costs, hidden);
    *rows = outline_functions(arena, costs, is_of_functions ? BY_FUNCTION : options->grouping, options->is_inclusive);
    return rows;
}

static bool outline_region(Arena *arena, const StoredRun *run, RegionRecord *region, const RowOptions *rows,
                           Outline *outline, Error *error)
{
    Costs costs = {0}, source = {0};
    NameFilter hidden = filter_of_patterns(arena, rows ? rows->hidden : (Strings){0});
    bool ok = stored_run_load(run, region, KEEP_LINES | (hidden.matches ? KEEP_STACKS : 0), &costs, error);
    if (ok) {
        outline_costs(arena, &costs, outline);
        if (costs.has_frames || (rows && rows->grouping == BY_OWN))
            outline->own_functions =
                outline_own_functions(arena, &costs, record_own_options(&run->record, region, hidden));
        if (costs.has_inlined_code) {
            costs_by_source(&costs, &source);
            outline->source_functions = outline_functions(arena, &source, BY_FUNCTION, false);
        }
        outline->rows = rows ? rows_of(arena, &costs, &source, rows, hidden) : NULL;
    }
    costs_release(&costs);
    costs_release(&source);
    return ok;
}

static bool is_of_failure(const Record *record, const char *region)
{
    EACH (listed, record->cases)
        if (listed->status && listed->status != STATUS_EMPTY_REGION && after(region, listed->name) &&
            *after(region, listed->name) == '/')
            return true;
    return strings_contain(record->failed_tests, region);
}

bool snapshot_of_run(Arena *arena, const StoredRun *run, const RowOptions *rows, Snapshot *snapshot, Error *error)
{
    const Record *record = &run->record;
    *snapshot = (Snapshot){.path = run->path,
                           .profile = record->profile,
                           .fingerprint = record->fingerprint,
                           .aliases = record->aliases,
                           .is_bare = run->is_bare,
                           .has_cases = record->has_cases,
                           .is_selection = record->is_selection || record->shard.is_set,
                           .harness = record->harness,
                           .base_commit = record->base_commit,
                           .warnings = record->warnings,
                           .failure = describe_failure(arena, record),
                           .is_partial = verdict_of(record).is_partial,
                           .is_one_rank = record->rank.is_set && record->rank.size != 1};
    EACH (region, record->regions) {
        Outline outline = {.name = region->name,
                           .group = region->group,
                           .interval = region->repeat.interval,
                           .calls = region->calls,
                           .is_partial = is_of_failure(record, region->name),
                           .failed = region_failed(region),
                           .inner_calls_are_bounds = region->inner_calls_are_bounds,
                           .is_inlining_unknown = region->is_inlining_unknown,
                           .counts_copies = region->counts_copies,
                           .inlined = region->inlined};
        memcpy(outline.in_copies, region->in_copies, sizeof outline.in_copies);
        if (!outline_region(arena, run, region, rows, &outline, error))
            return false;
        PUSH(arena, snapshot->regions, outline);
        if (region->file_warning)
            PUSH(arena, snapshot->file_warnings, region->file_warning);
    }
    return true;
}

const char *snapshot_title(Arena *arena, const Snapshot *snapshot)
{
    return snapshot->base_commit ? base_title(arena, snapshot->base_commit) : snapshot->path;
}

bool snapshot_choose_rows(Arena *arena, Snapshot *baseline, const RowOptions *rows, Error *error)
{
    const char *lacking = rows->hidden.count            ? "--hide"
                          : rows->is_inclusive          ? "--sort inclusive"
                          : rows->grouping == BY_FILE   ? "--by file"
                          : rows->grouping == BY_OBJECT ? "--by object"
                                                        : NULL;
    if (lacking)
        return FAIL(error,
                    "%s needs the calls between functions, and the baseline %s holds none; compare two run folders",
                    lacking, baseline->path);
    EACH (region, baseline->regions)
        if (rows->grouping == BY_SOURCE && region->source_functions.count) {
            OutlineFunctions *chosen = NEW(arena, OutlineFunctions, 1);
            *chosen = region->source_functions;
            region->rows = chosen;
        }
    return true;
}
