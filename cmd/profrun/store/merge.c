#include "store/merge.h"

#include <dirent.h>

#include "base/files.h"
#include "costs/split.h"
#include "store/record.h"
#include "store/run.h"

enum { MOST_RANKS = 1 << 24, MOST_WARNINGS = 50 };

typedef struct {
    const char *name;
    Tally tally;
    json_t *labels; /* inner_calls and their like, from any rank */
    Count least, most, slowest, ranks;
} Sum;

typedef struct {
    Arena *arena;
    RunFolder *folder;
    json_t *record;
    VECTOR(Sum) sums;
    Strings warnings;
    const char *unit; /* "rank", "shard" or "run" */
    VECTOR(bool) seen;
    int64_t expected, count;
} Merger;

static bool note_member(Merger *merger, const Run *run, int64_t *index, Error *error)
{
    const json_t *rank = json_object_get(run->record, "rank"), *shard = json_object_get(run->record, "shard");
    const json_t *place = shard ? shard : rank;
    const char *unit = shard ? "shard" : rank ? "rank" : json_object_get(run->record, "cases") ? "set of cases" : "run";
    int64_t size = 0;
    *index = merger->count++;
    if (place && (!json_to_count(json_object_get(place, "index"), index) ||
                  !json_to_count(json_object_get(place, "size"), &size) || *index < 0 || *index > MOST_RANKS ||
                  size < 0 || size > MOST_RANKS))
        return FAIL(error, "%s/" RUN_RECORD " is damaged: its %s makes no sense", run->path, unit);
    if (merger->unit && (!equal(unit, merger->unit) || size != merger->expected))
        return FAIL(error, "%s does not belong with the others: it is a %s of %lld, and they are each a %s of %lld",
                    run->path, unit, (long long)size, merger->unit, (long long)merger->expected);
    merger->unit = unit;
    merger->expected = size;
    while ((int64_t)merger->seen.count <= MAX(*index, size))
        PUSH(merger->arena, merger->seen, false);
    if (merger->seen.items[*index])
        return FAIL(error, "%s is %s %lld, which was given already", run->path, unit, (long long)*index);
    return merger->seen.items[*index] = true;
}

static Sum *sum_for(Merger *merger, const char *name)
{
    EACH (sum, merger->sums)
        if (equal(sum->name, name))
            return sum;
    PUSH(merger->arena, merger->sums,
         (Sum){copy(merger->arena, name), .labels = json_object(), .least = INT64_MAX, .most = INT64_MIN});
    return &merger->sums.items[merger->sums.count - 1];
}

static bool add_region(Merger *merger, const Run *run, const RunRegion *region, int64_t index, Error *error)
{
    static const char *const labels[] = {"upper_bound", "inner_calls", "accuracy", "inlined", "empty", "optional"};
    Tally tally = {.calls = MAX(run_region_calls(region), 0)};
    json_to_count(json_object_get(region->record, "estimated"), &tally.estimated);
    Sum *sum = sum_for(merger, region->name);
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (json_object_get(region->record, labels[i]))
            json_object_set(sum->labels, labels[i], json_object_get(region->record, labels[i]));
    bool ok = run_load(run, region, KEEP_LINES | KEEP_STACKS, &tally.costs, error);
    Count total = tally.costs.totals[0];
    if (total > sum->most || (total == sum->most && index < sum->slowest))
        sum->slowest = index;
    sum->least = MIN(sum->least, total);
    sum->most = MAX(sum->most, total);
    sum->ranks++;
    ok = ok && (tally_add(&sum->tally, &tally, error) || FAIL(error, "%s: %s", run->path, error->message));
    tally_release(&tally);
    return ok;
}

static bool add_cases(Merger *merger, const Run *run, Error *error)
{
    SCRATCH(arena);
    const char *name;
    json_t *listed;
    json_object_foreach (json_object_get(run->record, "cases"), name, listed) {
        const char *subfolder = json_member_text(listed, "folder", ""),
                   *source = path_join(&arena, run->path, subfolder);
        if (json_object_get(json_object_get(merger->record, "cases"), name))
            return FAIL(error, "%s has the case '%s', which was given already", run->path, name);
        if (!path_stays_inside(subfolder))
            return FAIL(error, "%s/" RUN_RECORD " is damaged: a case's folder is outside it", run->path);
        const char *record_path = path_join(&arena, source, RUN_RECORD);
        json_t *of_case = is_file(record_path) ? json_read_stored(record_path, RUN_FORMAT, error) : NULL;
        int status = (int)json_integer_value(json_object_get(listed, "status"));
        const char *kept =
            of_case ? run_folder_add_copy(merger->folder, source, path_base(subfolder), error) : subfolder;
        if (kept)
            record_add_case(merger->record, name, path_base(kept), status, of_case);
        json_decref(of_case);
        if (!kept || (!of_case && (status == 0 || is_file(record_path))))
            return kept && !is_file(record_path) ? FAIL(error, "%s is missing", record_path) : false;
    }
    return true;
}

static void add_heading(Merger *merger, const Run *run, int64_t index)
{
    static const char *const shared[] = {"profile", "command", "engine", "fingerprint", "aliases"};
    SCRATCH(arena);
    /* The first run may be a shard that had no case. */
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        json_t *own = json_object_get(run->record, shared[i]), *known = json_object_get(merger->record, shared[i]);
        if (merger->count == 1 || (json_is_object(own) && json_object_size(known) == 0))
            json_object_set(merger->record, shared[i], own);
    }
    Strings warnings = fingerprint_differences(&arena, json_object_get(merger->record, "fingerprint"),
                                               json_object_get(run->record, "fingerprint"));
    Strings own = json_to_strings(
        &arena, json_object_get(run->record, "cases") ? NULL : json_object_get(run->record, "warnings"));
    EACH (warning, own)
        PUSH(&arena, warnings, *warning);
    if (record_failed(run->record)) {
        PUSH(&arena, warnings, format(&arena, "the program failed in %s %lld", merger->unit, (long long)index));
        json_object_set(merger->record, "exit", json_object_get(run->record, "exit"));
        json_object_set(merger->record, "timed_out", json_object_get(run->record, "timed_out"));
        json_object_set(merger->record, "stopped", json_object_get(run->record, "stopped"));
    }
    EACH (warning, warnings)
        if (merger->warnings.count < MOST_WARNINGS && !strings_contain(merger->warnings, *warning))
            PUSH(merger->arena, merger->warnings, copy(merger->arena, *warning));
}

static bool add_run(Merger *merger, const char *path, Error *error)
{
    SCRATCH(arena);
    Run run;
    int64_t index = 0;
    bool ok = run_open(&arena, path, &run, error) && note_member(merger, &run, &index, error);
    const char *profile = json_member_text(run.record, "profile", ""),
               *wanted = json_member_text(merger->record, "profile", "");
    if (ok && merger->count > 1 && !run.is_bare && !equal(profile, wanted))
        ok = FAIL(error, "%s is a run of the profile '%s', and the others are of '%s'", path, profile, wanted);
    if (ok)
        add_heading(merger, &run, index);
    if (ok && json_object_get(run.record, "cases")) {
        ok = add_cases(merger, &run, error);
    } else {
        EACH (region, run.regions)
            ok = ok && add_region(merger, &run, region, index, error);
    }
    run_close(&run);
    return ok;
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
    int64_t first = equal(merger->unit, "shard"),
            end = merger->expected ? merger->expected + first : (int64_t)merger->seen.count;
    Strings missing = {0};
    json_t *numbers = json_array();
    for (int64_t index = first; index < end; index++)
        if (!merger->seen.items[index]) {
            PUSH(merger->arena, missing, format(merger->arena, "%lld", (long long)index));
            json_array_append_new(numbers, json_integer(index));
        }
    if (missing.count) {
        PUSH(merger->arena, merger->warnings,
             format(merger->arena, "%s %s %s missing, so the result is partial", merger->unit,
                    join_some(merger->arena, missing, 50), missing.count == 1 ? "is" : "are"));
        json_object_set(merger->record, "missing", numbers);
    }
    json_decref(numbers);
}

static bool store_sum(Merger *merger, Sum *sum, Error *error)
{
    const Costs *costs = &sum->tally.costs;
    if (costs->functions.count &&
        !run_folder_add_costs(merger->folder, sum->name, NULL, costs, sum->tally.calls, false, error))
        return false;
    json_t *region = json_child(json_object_get(merger->record, "regions"), sum->name);
    json_object_update_new(
        region,
        json_pack("{s:I, s:o, s:I, s:o, s:{s:I, s:I, s:f, s:I, s:I}}", "calls", (json_int_t)sum->tally.calls, "totals",
                  counts_json(&costs->events, costs->totals), "estimated", (json_int_t)sum->tally.estimated, "files",
                  json_texts(run_folder_files_of(merger->folder, sum->name)), "ranks", "count",
                  (json_int_t)merger->count, "min", (json_int_t)(sum->ranks < merger->count ? 0 : sum->least), "mean",
                  (double)costs->totals[0] / (double)merger->count, "max", (json_int_t)sum->most, "slowest",
                  (json_int_t)sum->slowest));
    if (costs->functions.count) /* a region need not run in every rank */
        json_object_del(sum->labels, "empty");
    json_object_update(region, sum->labels);
    return true;
}

json_t *merge_runs(Arena *arena, RunFolder *folder, Strings sources, Error *error)
{
    Merger merger = {.arena = arena, .folder = folder, .record = record_of_gathering("all")};
    bool ok = true;
    EACH (source, sources)
        ok = ok && add_source(&merger, *source, error);
    ok = ok && (merger.unit || FAIL(error, "no rank has finished, so there is nothing to merge"));
    folder->command = shell_words(arena, json_to_strings(arena, json_object_get(merger.record, "command")));
    EACH (sum, merger.sums) {
        ok = ok && store_sum(&merger, sum, error);
        tally_release(&sum->tally);
        json_decref(sum->labels);
    }
    if (ok) {
        name_missing(&merger);
        EACH (warning, merger.warnings)
            json_array_append_new(json_object_get(merger.record, "warnings"), json_text(*warning));
    }
    if (ok && run_folder_commit(folder, merger.record, error))
        return merger.record;
    json_decref(merger.record);
    return NULL;
}
