#include "gate/matching.h"

#include "gate/health.h"

typedef struct {
    ResultIdentity identity;
    const Result *result; /* NULL once it is paired */
    const char *label;
} Named;

typedef struct {
    Count total, calls;
} Figures;

typedef struct {
    Figures figures;
    size_t olds, news;
    Named *old;
} Alike;

static Figures figures_of(const Result *result)
{
    return (Figures){result->totals[0], result->tally.calls};
}

static void pair_renamed(Arena *arena, const Table *old, RegionPairs pairs)
{
    Table index = TABLE(Figures, Alike);
    EACH_ROW (Named, named, *old)
        if (named->result && named->result->totals[0] > 0) {
            Figures figures = figures_of(named->result);
            Alike *alike = table_put(arena, &index, &figures);
            alike->olds++;
            alike->old = named;
        }
    for (int pass = 0; pass < 2; pass++)
        EACH (pair, pairs) {
            Figures figures = figures_of(pair->new);
            Alike *alike = pair->old ? NULL : table_get(&index, &figures);
            if (alike && pass == 0)
                alike->news++;
            else if (alike && alike->olds == 1 && alike->news == 1) {
                *pair = (RegionPair){alike->old->result, pair->new, true, pair->label};
                alike->old->result = NULL;
            }
        }
}

Strings programs_of(Arena *arena, const StoredRun *run)
{
    Strings programs = {0};
    EACH (result, run->record.regions)
        if (result->program)
            strings_add_once(arena, &programs, result->program);
    return programs;
}

static bool is_whole(const StoredRun *run, const Result *result)
{
    return !run->record.base_commit || !(result->why_empty || result_is_of_failure(&run->record, result));
}

/* Indexes the old results by ResultIdentity. If neither side has several programs, every key's program is NULL. */
static Table index_old(Arena *arena, const StoredRun *old, Strings labels, const StoredRun *new)
{
    Table index = TABLE(ResultIdentity, Named);
    Strings programs = programs_of(arena, new);
    bool keeps_apart = programs.count > 1 || programs_of(arena, old).count > 1;
    EACH (result, old->record.regions) {
        ResultIdentity identity = {keeps_apart ? result->program : NULL, result_key(result)};
        if (is_whole(old, result) && (!identity.program || strings_contain(programs, identity.program)))
            *(Named *)table_put(arena, &index, &identity) =
                (Named){identity, result, *AT(labels, (size_t)(result - old->record.regions.items))};
    }
    return index;
}

RegionPairs match_regions(Arena *arena, const StoredRun *old, const StoredRun *new, bool finds_renames)
{
    SCRATCH(scratch);
    RegionPairs pairs = {0};
    Strings labels = results_labels(arena, new->record.regions);
    /* A bare callgrind file's region may be named after the file, so two lone regions are paired whatever their
     * names. */
    if (old && (old->is_bare || new->is_bare) && old->record.regions.count == 1 && new->record.regions.count == 1) {
        PUSH(arena, pairs, (RegionPair){old->record.regions.items, new->record.regions.items, false, labels.items[0]});
        return pairs;
    }
    Table index =
        old ? index_old(&scratch, old, results_labels(arena, old->record.regions), new) : TABLE(ResultIdentity, Named);
    EACH (result, new->record.regions) {
        Named *named = table_get(&index, &(ResultIdentity){result->program, result_key(result)});
        named = named ? named : table_get(&index, &(ResultIdentity){NULL, result_key(result)});
        const char *label = *AT(labels, pairs.count);
        PUSH(arena, pairs, (RegionPair){named ? named->result : NULL, result, false, label});
        if (named)
            named->result = NULL;
    }
    if (finds_renames)
        pair_renamed(&scratch, &index, pairs);
    EACH_ROW (const Named, named, index)
        if (named->result)
            PUSH(arena, pairs, (RegionPair){.old = named->result, .label = named->label});
    return pairs;
}
