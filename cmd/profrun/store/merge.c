#include "store/merge.h"

#include <dirent.h>

#include "base/files.h"
#include "store/record_json.h"
#include "store/stored_run.h"

enum { MAX_MEMBERS = 1 << 24, MAX_WARNINGS = 50 };
#define IS_PARTIAL " missing, so the result is partial"

typedef struct {
    RegionRecord region;
    Tally tally;
    bool has_unknown_calls, has_run;
} Sum;

/* A run is read into an arena of its own, so what the result keeps of it is interned. */
typedef struct {
    Arena *arena;
    RunFolder *folder;
    Record record;
    VECTOR(Sum) sums;
    Table names; /* of those */
    Strings warnings;
    const char *unit; /* "rank", "shard", "set of cases" or "run" */
    VECTOR(bool) seen;
    int64_t expected, count;
    bool has_partial_member; /* an earlier result of merging, which lacked `record.missing` */
} Merger;

static bool note_member(Merger *merger, const StoredRun *run, int64_t *index, Error *error)
{
    const Record *record = &run->record;
    Ordinal ordinal = record->shard.is_set ? record->shard : record->rank;
    const char *unit = record->shard.is_set  ? "shard"
                       : record->rank.is_set ? "rank"
                       : record->has_cases   ? "set of cases"
                                             : "run";
    *index = ordinal.is_set ? ordinal.index : merger->count;
    merger->count++;
    if (MAX(*index, ordinal.size) > MAX_MEMBERS)
        return FAIL(error, "%s is a %s of more than the limit of %d", run->path, unit, MAX_MEMBERS);
    if (merger->unit && (!equal(unit, merger->unit) || ordinal.size != merger->expected))
        return FAIL(error, "%s does not belong with the others: it is a %s of %lld, and they are each a %s of %lld",
                    run->path, unit, (long long)ordinal.size, merger->unit, (long long)merger->expected);
    merger->unit = unit;
    merger->expected = ordinal.size;
    while ((int64_t)merger->seen.count <= MAX(*index, ordinal.size))
        PUSH(merger->arena, merger->seen, false);
    bool *is_seen = AT(merger->seen, *index);
    if (*is_seen)
        return FAIL(error, "%s is %s %lld, which was given already", run->path, unit, (long long)*index);
    *is_seen = true;
    return true;
}

static Sum *sum_for(Merger *merger, const char *name)
{
    uint32_t row = table_add(merger->arena, &merger->names, &(Name){intern(name)});
    if (row == merger->sums.count)
        PUSH(merger->arena, merger->sums,
             (Sum){.region = {intern(name), .ranks = {.min = INT64_MAX, .max = INT64_MIN}}});
    return AT(merger->sums, row);
}

/* What is inexact in one rank is so in the sum. */
static void add_caveats(Arena *arena, RegionRecord *sum, const RegionRecord *region)
{
    sum->group = region->group ? intern(region->group) : NULL;
    sum->optional |= region->optional;
    sum->is_upper_bound |= region->is_upper_bound;
    sum->inner_calls_are_bounds |= region->inner_calls_are_bounds;
    if (region->why_empty)
        sum->why_empty = intern(region->why_empty);
    if (region->accuracy)
        sum->accuracy = intern(region->accuracy);
    sum->counts_copies |= region->counts_copies;
    sum->is_inlining_unknown |= region->is_inlining_unknown;
    EACH (place, region->inlined)
        strings_add_once(arena, &sum->inlined, intern(*place));
}

static void add_to_spread(RankSpread *ranks, Count total, int64_t index)
{
    if (total > ranks->max || (total == ranks->max && index < ranks->slowest))
        ranks->slowest = index;
    ranks->min = MIN(ranks->min, total);
    ranks->max = MAX(ranks->max, total);
    ranks->count++;
}

static bool add_region(Merger *merger, const StoredRun *run, RegionRecord *region, int64_t index, Error *error)
{
    Sum *sum = sum_for(merger, region->name);
    Tally tally = {.calls = region->calls, .estimated = region->estimated};
    if (sum->region.ranks.count && run->record.harness && !run->record.rank.is_set)
        return FAIL(error, "%s has the test '%s', which was given already", run->path, region->name);
    sum->has_unknown_calls |= region->calls == UNKNOWN_CALLS;
    memcpy(tally.in_copies, region->in_copies, sizeof tally.in_copies);
    add_caveats(merger->arena, &sum->region, region);
    bool ok = stored_run_load(run, region, KEEP_LINES | KEEP_STACKS, &tally.costs, error);
    sum->has_run |= tally.costs.functions.count || (tally.costs.is_sparse && !region->why_empty);
    add_to_spread(&sum->region.ranks, tally.costs.totals[0], index);
    ok = ok && (tally_join_process(&sum->tally, &tally, error) || FAIL(error, "%s: %s", run->path, error->message));
    if (region->file_warning)
        strings_add_once(merger->arena, &merger->warnings, region->file_warning);
    tally_release(&tally);
    return ok;
}

static bool add_case(Merger *merger, const StoredRun *run, const CaseRecord *own, Error *error)
{
    Arena *arena = merger->arena;
    EACH (known, merger->record.cases)
        if (equal(known->name, own->name))
            return FAIL(error, "%s has the case '%s', which was given already", run->path, own->name);
    if (!path_stays_inside(own->folder))
        return FAIL(error, "%s/" RUN_RECORD " is damaged: a case's folder is outside it", run->path);
    CaseRecord listed = {intern(own->name), intern(path_base(own->folder)), own->status};
    const char *source = path_join(arena, run->path, own->folder), *record_path = path_join(arena, source, RUN_RECORD);
    if (!is_file(record_path)) {
        record_add_case(arena, &merger->record, listed, NULL);
        return own->status != 0 || FAIL(error, "%s is missing", record_path);
    }
    Record of_case;
    const char *kept = record_read(arena, record_path, &of_case, error)
                           ? run_folder_add_copy(merger->folder, source, listed.folder, error)
                           : NULL;
    if (!kept)
        return false;
    listed.folder = path_base(kept);
    record_add_case(arena, &merger->record, listed, &of_case);
    return true;
}

/* Partial results may complete one another, so only what all of them lack stays missing. */
static void add_missing(Merger *merger, Indexes missing)
{
    SCRATCH(scratch);
    Table missing_so_far = TABLE(int64_t, int64_t);
    EACH (index, merger->record.missing)
        table_add(&scratch, &missing_so_far, index);
    Indexes still_missing = {0};
    EACH (index, missing)
        if (!merger->has_partial_member || table_get(&missing_so_far, index))
            PUSH(merger->arena, still_missing, *index);
    merger->record.missing = still_missing;
    merger->has_partial_member = true;
}

static void add_heading(Merger *merger, const Record *member, int64_t index)
{
    SCRATCH(arena);
    Record *record = &merger->record;
    if (merger->count == 1) {
        record->profile = member->profile ? member->profile : record->profile;
        record->command = member->command;
    }
    if (!record->engine.name)
        record_adopt_setup(record, member);
    record->harness = member->harness ? intern(member->harness) : record->harness;
    record->is_selection |= member->is_selection;
    EACH (test, member->failed_tests)
        PUSH(merger->arena, record->failed_tests, intern(*test));
    if (member->missing.count)
        add_missing(merger, member->missing);
    ending_add(&record->ending, member->ending);

    Strings warnings = fingerprint_differences(&arena, &record->fingerprint, &member->fingerprint);
    if (!member->has_cases) /* each case brings its own */
        EACH (warning, member->warnings)
            if (!ends_with(*warning, IS_PARTIAL)) /* name_missing says what still is */
                PUSH(&arena, warnings, *warning);
    if (!ending_is_clean(member->ending))
        PUSH(&arena, warnings, format(&arena, "the program failed in %s %lld", merger->unit, (long long)index));
    EACH (warning, warnings)
        if (merger->warnings.count < MAX_WARNINGS)
            strings_add_once(merger->arena, &merger->warnings, intern(*warning));
}

static bool add_run(Merger *merger, const char *path, Error *error)
{
    SCRATCH(scratch);
    StoredRun run;
    int64_t index = 0;
    /* The result's heading points into the first run that has one, which an idle shard has not. */
    Arena *arena = merger->count == 0 || !merger->record.engine.name ? merger->arena : &scratch;
    if (!stored_run_open(arena, path, &run, error) || !note_member(merger, &run, &index, error))
        return false;
    const char *profile = run.record.profile;
    if (merger->count > 1 && profile && !equal(profile, merger->record.profile))
        return FAIL(error, "%s is a run of the profile '%s', and the others are of '%s'", path, profile,
                    merger->record.profile);
    add_heading(merger, &run.record, index);
    if (run.record.has_cases) {
        EACH (listed, run.record.cases)
            if (!add_case(merger, &run, listed, error))
                return false;
        return true;
    }
    EACH (region, run.record.regions)
        if (!add_region(merger, &run, region, index, error))
            return false;
    return true;
}

/* A rank that did not finish is passed over here, and named as missing later. */
static bool add_source(Merger *merger, const char *source, Error *error)
{
    SCRATCH(arena);
    const char *real = path_real(&arena, source), *target = path_real(&arena, merger->folder->path);
    bool is_run = is_file(path_join(&arena, source, RUN_RECORD));
    if (starts_with(path_base(source), "rank-") && is_folder(source) && !is_run)
        return true;
    DIR *folder = opendir(source);
    bool ok = true, has_ranks = false;
    for (const struct dirent *entry; ok && folder && (entry = readdir(folder));) {
        SCRATCH(scratch);
        if (starts_with(entry->d_name, "rank-")) {
            has_ranks = true;
            ok = add_source(merger, path_join(&scratch, source, entry->d_name), error);
        }
    }
    if (folder)
        closedir(folder);
    if (!has_ranks && real && target && equal(real, target))
        return FAIL(error, "%s is both a source and the result; choose another folder for -o", source);
    return has_ranks ? ok : add_run(merger, source, error);
}

static void name_missing(Merger *merger)
{
    int64_t first = equal(merger->unit, "shard") ? 1 : 0;
    int64_t end = merger->expected ? merger->expected + first : (int64_t)merger->seen.count;
    for (int64_t index = first; index < end; index++)
        if (!*AT(merger->seen, index))
            PUSH(merger->arena, merger->record.missing, index);
    Strings numbers = {0};
    EACH (index, merger->record.missing)
        PUSH(merger->arena, numbers, format(merger->arena, "%lld", (long long)*index));
    const char *unit = !merger->has_partial_member                          ? merger->unit
                       : merger->record.has_cases || merger->record.harness ? "shard"
                                                                            : "rank";
    if (numbers.count)
        PUSH(merger->arena, merger->warnings,
             format(merger->arena, "%s %s %s" IS_PARTIAL, unit, join_some(merger->arena, numbers, 50),
                    numbers.count == 1 ? "is" : "are"));
}

static bool store_sum(Merger *merger, const Sum *sum, Error *error)
{
    const Costs *costs = &sum->tally.costs;
    RegionRecord region = sum->region;
    region.calls = sum->has_unknown_calls ? UNKNOWN_CALLS : sum->tally.calls;
    region.events = costs->events;
    memcpy(region.totals, costs->totals, sizeof region.totals);
    memcpy(region.in_copies, sum->tally.in_copies, sizeof region.in_copies);
    region.estimated = sum->tally.estimated;
    /* A region need not run in every rank. */
    region.ranks.min = region.ranks.count < merger->count ? 0 : region.ranks.min;
    region.ranks.count = merger->count;
    region.ranks.mean = (double)costs->totals[0] / (double)merger->count;
    if (merger->record.harness && !equal(merger->unit, "rank"))
        region.ranks = (RankSpread){0};
    if (sum->has_run) {
        region.why_empty = NULL;
        if (!run_folder_add_costs(merger->folder, region.name, NULL, costs, region.calls, false, error))
            return false;
    }
    region.files = run_folder_files_of(merger->folder, region.name);
    PUSH(merger->arena, merger->record.regions, region);
    return true;
}

bool merge_runs(Arena *arena, RunFolder *folder, Strings sources, Error *error)
{
    Merger merger = {.arena = arena, .folder = folder, .names = TABLE(Name, Name), .record = record_new(arena, "all")};
    bool ok = true;
    EACH (source, sources)
        ok = ok && add_source(&merger, *source, error);
    ok = ok && (merger.unit || FAIL(error, "no rank has finished, so there is nothing to merge"));
    folder->command = shell_words(arena, merger.record.command);
    EACH (sum, merger.sums) {
        ok = ok && store_sum(&merger, sum, error);
        tally_release(&sum->tally);
    }
    if (!ok)
        return false;
    name_missing(&merger);
    EACH (warning, merger.warnings)
        PUSH(arena, merger.record.warnings, *warning);
    return run_folder_commit(folder, &merger.record, error);
}
