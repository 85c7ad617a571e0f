#include "store/merge.h"

#include <dirent.h>

#include "base/files.h"
#include "store/gathering.h"
#include "store/ownership.h"
#include "store/record_json.h"

enum { MAX_MEMBERS = 1 << 24, MAX_LISTED = 50 };

typedef struct {
    Arena *arena;
    Gathering gathering;
    const char *unit; /* "rank", "shard", "set of cases" or "run" */
    VECTOR(bool) seen;
    int64_t expected, count;
    Strings failed;          /* the indexes of the members that failed */
    bool has_partial_member; /* some member is itself a merge with missing ranks or shards */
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
        return FAIL(error, "%s is one %s of too many; at most %d can be merged", run->path, unit, MAX_MEMBERS);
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

static bool add_case(Merger *merger, const StoredRun *run, CaseRecord listed, Error *error)
{
    SCRATCH(arena);
    Gathering *gathering = &merger->gathering;
    EACH (known, gathering->record.cases)
        if (equal(known->name, listed.name))
            return FAIL(error, "%s has the case '%s', which was given already", run->path, listed.name);
    if (!path_stays_inside(listed.folder))
        return FAIL(error, "%s/" RUN_RECORD " is damaged: a case's folder is outside it", run->path);
    const char *source = path_join(&arena, run->path, listed.folder),
               *record_path = path_join(&arena, source, RUN_RECORD);
    listed.folder = path_base(listed.folder);
    if (!is_file(record_path)) {
        gathering_add_case(gathering, listed, NULL);
        return listed.status != 0 || FAIL(error, "%s is missing", record_path);
    }
    Record of_case;
    const char *kept = record_read(&arena, record_path, &of_case, error)
                           ? run_folder_add_copy(gathering->folder, source, listed.folder, error)
                           : NULL;
    if (!kept)
        return false;
    listed.folder = path_base(kept);
    gathering_add_case(gathering, listed, &of_case);
    return true;
}

/* Partial merges may complete one another, so only what all of them lack stays missing. */
static void add_missing(Merger *merger, Indexes missing)
{
    SCRATCH(scratch);
    Table missing_so_far = TABLE(int64_t, int64_t);
    EACH (index, merger->gathering.record.missing)
        table_add(&scratch, &missing_so_far, index);
    Indexes still_missing = {0};
    EACH (index, missing)
        if (!merger->has_partial_member || table_get(&missing_so_far, index))
            PUSH(merger->arena, still_missing, *index);
    merger->gathering.record.missing = still_missing;
    merger->has_partial_member = true;
}

static bool add_regions(Merger *merger, const StoredRun *run, int64_t index, Error *error)
{
    const Record *member = &run->record;
    if (!member->has_cases)
        return member->harness && !member->rank.is_set ? gathering_add_tests(&merger->gathering, run, error)
                                                       : gathering_sum_member(&merger->gathering, run, index, error);
    gathering_add_run_fields(&merger->gathering, member);
    EACH (listed, member->cases)
        if (!add_case(merger, run, *listed, error))
            return false;
    return true;
}

static bool check_member(const Merger *merger, const StoredRun *run, Error *error)
{
    SCRATCH(arena);
    const char *profile = run->record.profile, *expected = merger->gathering.record.profile,
               *later = path_join(&arena, run->path, CUT_SHORT);
    if (merger->count > 1 && profile && !equal(profile, expected))
        return FAIL(error, "%s is a run of the profile '%s', and the others are of '%s'", run->path, profile, expected);
    return !holds_run(later, true) ||
           FAIL(error, "%s holds an earlier run, since the last one there was cut short; run that again, or remove %s",
                run->path, later);
}

static bool add_run(Merger *merger, const char *path, Error *error)
{
    SCRATCH(scratch);
    StoredRun run;
    int64_t index = 0;
    /* The merged record points to strings of the first run, so that run must outlive this call. */
    if (!stored_run_open(merger->count == 0 ? merger->arena : &scratch, path, &run, error) ||
        !note_member(merger, &run, &index, error) || !check_member(merger, &run, error))
        return false;
    Record *record = &merger->gathering.record;
    if (merger->count == 1) {
        record->profile = run.record.profile ? run.record.profile : record->profile;
        record->command = run.record.command;
    }
    if (run.record.missing.count)
        add_missing(merger, run.record.missing);
    if (!ending_is_clean(run.record.ending))
        PUSH(merger->arena, merger->failed, format(merger->arena, "%lld", (long long)index));
    return add_regions(merger, &run, index, error);
}

/* A rank that did not finish is skipped here, and reported as missing later. */
static bool add_source(Merger *merger, const char *source, Error *error)
{
    SCRATCH(arena);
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
    if (!has_ranks && is_same_file(source, merger->gathering.folder->path))
        return FAIL(error, "%s is both a source and the result; choose another folder for -o", source);
    return has_ranks ? ok : add_run(merger, source, error);
}

static void name_missing(Merger *merger)
{
    int64_t first = equal(merger->unit, "shard") ? 1 : 0;
    int64_t end = merger->expected ? merger->expected + first : (int64_t)merger->seen.count;
    for (int64_t index = first; index < end; index++)
        if (!*AT(merger->seen, index))
            PUSH(merger->arena, merger->gathering.record.missing, index);
    Strings numbers = {0};
    EACH (index, merger->gathering.record.missing)
        PUSH(merger->arena, numbers, format(merger->arena, "%lld", (long long)*index));
    const char *unit = !merger->has_partial_member                                              ? merger->unit
                       : merger->gathering.record.has_cases || merger->gathering.record.harness ? "shard"
                                                                                                : "rank";
    if (numbers.count)
        WARN(merger->arena, merger->gathering.record.caveats, NOTE_MISSING,
             "%s %s %s missing, so the result is partial", unit, join_some(merger->arena, numbers, MAX_LISTED),
             numbers.count == 1 ? "is" : "are");
}

/* If the user forgets the value of -o, the first run to merge is taken as the output, and must not be replaced. */
static bool check_folder(const RunFolder *folder, Error *error)
{
    return !folder->earlier || folder->earlier->is_merged ||
           FAIL(error,
                "%s holds a run that was measured, and `merge` replaces only its own results; give -o another folder",
                folder->path);
}

bool merge_runs(Arena *arena, RunFolder *folder, Strings sources, Error *error)
{
    Merger merger = {arena, .gathering = gathering_begin(arena, folder, record_new(arena, "all"))};
    Record *record = &merger.gathering.record;
    record->is_merged = true;
    bool ok = true;
    EACH (source, sources)
        ok = ok && add_source(&merger, *source, error);
    ok = ok && check_folder(folder, error) &&
         (merger.unit || FAIL(error, "no rank has finished, so there is nothing to merge"));
    if (ok) {
        folder->command = shell_words(arena, record->command);
        if (merger.failed.count)
            WARN(arena, record->caveats, NOTE_ENDING, "the program failed in %s %s", merger.unit,
                 join_some(arena, merger.failed, MAX_LISTED));
        name_missing(&merger);
        ok = gathering_commit(&merger.gathering, error);
    }
    gathering_release(&merger.gathering);
    return ok;
}
