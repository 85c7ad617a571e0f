#include "store/gathering.h"

#include "base/files.h"
#include "store/result_json.h"

typedef struct {
    uint64_t cause;
    Caveat first;
    Strings cases;
} Note;

Gathering gathering_begin(Arena *arena, RunFolder *folder, Record run_fields)
{
    return (Gathering){arena,
                       folder,
                       run_fields,
                       .names = TABLE(Name, Name),
                       .tests = TABLE(Name, Name),
                       .notes = TABLE(uint64_t, Note)};
}

static Name interned(const char *text)
{
    return text ? intern(text) : NULL;
}

static void join_names(Arena *arena, Strings *into, Strings from)
{
    EACH (name, from)
        strings_add_once(arena, into, intern(*name));
}

/* Only results of the same program are compared, since different programs may well be built in different ways. */
static void note_differences(Gathering *gathering, const Result *first, const Result *other)
{
    SCRATCH(scratch);
    if (first->program != other->program || result_is_of_runner(first))
        return;
    Strings differences = fingerprint_differences(&scratch, &first->fingerprint, &other->fingerprint);
    EACH (difference, differences)
        WARN(gathering->arena, gathering->record.caveats, NOTE_SETTING, "%s", *difference);
}

void gathering_add_run_fields(Gathering *gathering, const Record *member)
{
    Arena *arena = gathering->arena;
    Record *record = &gathering->record;
    if (!record->engine.name)
        record->engine = (EngineRecord){interned(member->engine.name), interned(member->engine.version), {0}};
    if (record->own_code.paths.count == 0) {
        join_names(arena, &record->own_code.paths, member->own_code.paths);
        join_names(arena, &record->own_code.folders, member->own_code.folders);
    }
    if (record->regions.count && member->regions.count)
        note_differences(gathering, record->regions.items, member->regions.items);
    aliases_join(arena, &record->aliases, member->aliases);
    join_names(arena, &record->objects, member->objects);
    join_names(arena, &record->unmeasured, member->unmeasured);
    EACH_ROW (const SourceText, source, member->sources)
        record_add_source(arena, record, *source);
    EACH_ROW (const Input, input, member->inputs)
        inputs_add(arena, &record->inputs, *input);
    ending_add(&record->ending, member->ending);
    record->harness = member->harness ? intern(member->harness) : record->harness;
    record->is_selection |= member->is_selection;
    EACH (test, member->failed_tests)
        PUSH(arena, record->failed_tests, intern(*test));
}

/* Notes about missing ranks or shards are dropped. Another member may supply those, so the merge works out afresh what
 * is missing. */
static void add_notes(Gathering *gathering, Caveats caveats, Name case_name)
{
    EACH (caveat, caveats) {
        if (caveat->kind == NOTE_MISSING)
            continue;
        Note *note = table_put(gathering->arena, &gathering->notes, &caveat->cause);
        if (!note->first.text)
            note->first = (Caveat){caveat->kind, caveat->cause, NULL, copy(gathering->arena, caveat->text)};
        if (case_name)
            PUSH(gathering->arena, note->cases, case_name);
    }
}

void gathering_add_failure(Gathering *gathering, int status)
{
    ending_add(&gathering->record.ending, (Ending){.code = status < 0 ? 0
                                                           : status   ? status
                                                                      : STATUS_FAILED,
                                                   .signal = MAX(-status, 0),
                                                   .lost_counts = true});
}

void gathering_add_case(Gathering *gathering, CaseRecord listed, const Record *member)
{
    Arena *arena = gathering->arena;
    gathering->record.has_cases = true;
    listed = (CaseRecord){intern(listed.name), intern(listed.folder), listed.status};
    PUSH(arena, gathering->record.cases, listed);
    if (!member)
        return;
    gathering_add_run_fields(gathering, member);
    add_notes(gathering, member->caveats, listed.name);
    EACH (own, member->regions) {
        Result result = result_copy(arena, own);
        result.case_name = listed.name;
        result.name = format(arena, "%s/%s", listed.name, own->name);
        EACH (file, result.files)
            *file = path_join(arena, listed.folder, *file);
        PUSH(arena, gathering->record.regions, result);
    }
}

bool gathering_add_tests(Gathering *gathering, const StoredRun *member, Error *error)
{
    SCRATCH(scratch);
    gathering_add_run_fields(gathering, &member->record);
    add_notes(gathering, member->record.caveats, NULL);
    EACH (own, member->record.regions) {
        uint32_t known = gathering->tests.count;
        if (table_add(gathering->arena, &gathering->tests, &(Name){intern(own->name)}) < known)
            return FAIL(error, "%s has the test '%s', which was given already", member->path, own->name);
        Result result = result_copy(gathering->arena, own);
        EACH (file, own->files)
            if (!run_folder_take(gathering->folder, result.name, path_join(&scratch, member->path, *file),
                                 file == own->files.items, error))
                return false;
        result.files = run_folder_files_of(gathering->folder, result.name);
        PUSH(gathering->arena, gathering->record.regions, result);
    }
    return true;
}

bool gathering_add_member(Gathering *gathering, const StoredRun *member, Error *error)
{
    SCRATCH(scratch);
    EACH (name, member->record.engine_files)
        if (!run_folder_append(gathering->folder, path_join(&scratch, member->path, *name), *name, error))
            return false;
    return gathering_add_tests(gathering, member, error);
}

/* If any rank's figure is inexact, so is the sum. The spreads per call and per repeat describe a single execution, so
 * they are dropped. */
static void merge_exactness(Gathering *gathering, Result *sum, const Result *addend)
{
    Arena *arena = gathering->arena;
    sum->per_call = (CallSpread){0};
    sum->repeat = (RepeatSpread){0};
    sum->why_empty = addend->why_empty ? sum->why_empty : NULL;
    sum->optional |= addend->optional;
    sum->inner_calls_are_bounds |= addend->inner_calls_are_bounds;
    sum->inner_calls_are_unknown |= addend->inner_calls_are_unknown;
    sum->lacks_aliases |= addend->lacks_aliases;
    sum->is_inlining_unknown |= addend->is_inlining_unknown;
    sum->accuracy = sum->accuracy ? sum->accuracy : interned(addend->accuracy);
    if (result_counts_copies(addend))
        sum->method.aspects[METHOD_COPIES] = COUNTED;
    join_names(arena, &sum->inlined, addend->inlined);
    caveats_join(arena, &sum->caveats, addend->caveats);
    note_differences(gathering, sum, addend);
}

static void add_to_spread(RankSpread *ranks, Count total, int64_t rank)
{
    if (total > ranks->max || (total == ranks->max && rank < ranks->slowest))
        ranks->slowest = rank;
    ranks->min = MIN(ranks->min, total);
    ranks->max = MAX(ranks->max, total);
    ranks->count++;
}

/* `tally` is the tally of `addend`, with its costs loaded. */
static bool add_to_sum(Gathering *gathering, const Result *addend, Tally *tally, int64_t rank, Error *error)
{
    uint32_t row = table_add(gathering->arena, &gathering->names, &(Name){intern(addend->name)});
    if (row == gathering->sums.count) {
        Result first = result_copy(gathering->arena, addend);
        first.tally = (Tally){0};
        first.ranks = (RankSpread){.min = INT64_MAX, .max = INT64_MIN};
        PUSH(gathering->arena, gathering->sums, first);
    } else {
        merge_exactness(gathering, AT(gathering->sums, row), addend);
    }
    Result *sum = AT(gathering->sums, row);
    add_to_spread(&sum->ranks, addend->totals[0], rank);
    return tally_join_process(&sum->tally, tally, error);
}

bool gathering_sum_member(Gathering *gathering, const StoredRun *member, int64_t rank, Error *error)
{
    gathering_add_run_fields(gathering, &member->record);
    add_notes(gathering, member->record.caveats, NULL);
    if (gathering->summed++ == 0)
        EACH (word, member->record.engine.command)
            PUSH(gathering->arena, gathering->record.engine.command, intern(*word));
    bool ok = true;
    EACH (addend, member->record.regions) {
        Tally tally = addend->tally;
        ok =
            ok && stored_run_load(member, addend, KEEP_LINES | KEEP_STACKS, &tally.costs, error) &&
            (add_to_sum(gathering, addend, &tally, rank, error) || FAIL(error, "%s: %s", member->path, error->message));
        tally_release(&tally);
    }
    return ok;
}

static bool store_sum(Gathering *gathering, Result *sum, Error *error)
{
    result_total_up(sum);
    /* A region need not run in every rank. */
    sum->ranks.min = sum->ranks.count < gathering->summed ? 0 : sum->ranks.min;
    sum->ranks.count = gathering->summed;
    sum->ranks.mean = (double)sum->totals[0] / (double)gathering->summed;
    if (!sum->why_empty &&
        !run_folder_add_costs(gathering->folder, sum->name, NULL, &sum->tally.costs, sum->tally.calls, false, error))
        return false;
    sum->files = run_folder_files_of(gathering->folder, sum->name);
    PUSH(gathering->arena, gathering->record.regions, *sum);
    return true;
}

bool gathering_commit(Gathering *gathering, Error *error)
{
    Arena *arena = gathering->arena;
    EACH (sum, gathering->sums)
        if (!store_sum(gathering, sum, error))
            return false;
    EACH_ROW (Note, note, gathering->notes) {
        if (note->cases.count)
            note->first.text = format(arena, "case '%s': %s%s", note->cases.items[0], note->first.text,
                                      where_it_applies(arena, "case", note->cases));
        caveats_add(arena, &gathering->record.caveats, note->first);
    }
    return run_folder_commit(gathering->folder, &gathering->record, error);
}

void gathering_release(Gathering *gathering)
{
    EACH (sum, gathering->sums)
        tally_release(&sum->tally);
}
