#include "gate/judge.h"

#include "gate/coverage.h"
#include "gate/growth_limits.h"
#include "gate/health.h"
#include "gate/matching.h"
#include "gate/obstacles.h"
#include "gate/region_limits.h"
#include "gate/remarks.h"

typedef struct {
    Arena *arena;
    ComparisonOptions options;
    Comparison *comparison;
    Aliases aliases;     /* of both sides */
    Caveats notes, gaps; /* grouped by cause and turned into sentences at the end */
    Strings old_programs;
    const char *accepting; /* from accepting_command; or NULL */
    bool has_limits;
    bool is_partial; /* the new side's counts are incomplete, so it passes no limit */
    /* Which results of a stored old run may be incomplete. The regions of a failed base count as new instead. */
    enum { NONE_FAILED, SOME_FAILED, ALL_FAILED } old_failures;
} Judge;

/* Records a gap if `is_gap` is set, and otherwise a note. `region` may be NULL. */
static void remark(Judge *judge, bool is_gap, const char *region, const char *cause, const char *text)
{
    Caveats *list = is_gap ? &judge->gaps : &judge->notes;
    PUSH(judge->arena, *list, (Caveat){NOTE_OTHER, hash_bytes(cause, strlen(cause)), region, text});
}

const char *accepting_command(Arena *arena, const Comparison *comparison)
{
    const StoredRun *old = comparison->old, *new = comparison->new;
    if (!old || !old->is_baseline || new->is_baseline || new->is_bare || record_is_one_rank(&new->record) ||
        describe_failure(arena, &new->record))
        return NULL;
    return format(arena, "profrun accept %s %s", shell_word(arena, old->path), shell_word(arena, new->path));
}

static void remark_on_obstacle(Judge *judge, const Result *new, Obstacle obstacle)
{
    Arena *arena = judge->arena;
    const char *command = judge->accepting;
    const char *remedy = judge->comparison->old->record.base_commit ? ""
                         : command                                  ? format(arena, "; if that is meant: %s", command)
                                   : "; if that is meant, make a new baseline with `profrun accept`";
    remark(judge, true, new->name, obstacle.cause, format(arena, "%s%s", obstacle.text, remedy));
}

static void remark_on_new_region(Judge *judge, const Result *new, bool is_gap)
{
    Arena *arena = judge->arena;
    const StoredRun *old = judge->comparison->old;
    Strings programs = judge->old_programs;
    const char *whose =
        programs.count > 1 && new->program && !strings_contain(programs, new->program)
            ? format(arena, ", which has only the programs %s, and not %s", join_some(arena, programs, 5), new->program)
            : "";
    remark(judge, is_gap, new->name, "new",
           format(arena, "region '%s' is missing from %s%s; save the baseline again, or use --allow-new", new->name,
                  old->path, whose));
}

/* A loss becomes a gap if it affects one of the region's limits. Every other caveat stays an ordinary warning. */
static void remark_on_losses(Judge *judge, const Result *new, Limits limits)
{
    EACH (caveat, new->caveats) {
        bool is_gap = false;
        EACH (limit, limits)
            is_gap |= limit_is_barred_by(limit, caveat);
        Caveats *list = is_gap ? &judge->gaps : &judge->comparison->other_caveats;
        PUSH(judge->arena, *list, result_caveat(judge->arena, new, caveat));
    }
}

/* `may_hold` is false where the figure may be too low. */
static bool check_limit(Judge *judge, const Limit *limit, RegionPair pair, bool may_hold, Error *error)
{
    Arena *arena = judge->arena;
    const Result *old = pair.old, *new = pair.new;
    LimitResult result;
    Strings aliases =
        limit->kind == LIMIT_FUNCTION_CALLS ? aliases_of_function(arena, judge->aliases, limit->name) : (Strings){0};
    if (!limit_check(arena, limit, (LimitSetting){aliases, judge->options.profile->ignored_rise}, old, new, &result,
                     error))
        return false;
    result.region = pair.label;
    if (result.kind == RESULT_EXCEEDED)
        explain_excess(arena, old, new, &result);
    if (result.is_within_noise)
        remark(judge, false, new->name, result.text, format(arena, "region '%s': %s", new->name, result.text));
    if (result.kind == RESULT_UNDECIDED)
        remark(judge, true, new->name, format(arena, "%s: %s", limit->subject.text, result.cause),
               format(arena, "region '%s': the limit on %s was not checked: %s", new->name, limit->subject.text,
                      result.text));
    else if (result.kind == RESULT_EXCEEDED || may_hold)
        PUSH(arena, judge->comparison->results, result);
    return true;
}

/* If a function that `each` matched no longer runs, that is treated like a region that has vanished. */
static bool is_expected_to_run(const Judge *judge, const Result *result)
{
    const Region *region = result->group ? region_of(judge->options.profile, result) : NULL;
    return region && region->optional != YES && !judge->comparison->old->record.base_commit;
}

static bool judge_region(Judge *judge, RegionPair pair, Error *error)
{
    Arena *arena = judge->arena;
    const Result *old = pair.old, *new = pair.new;
    const StoredRun *old_side = judge->comparison->old;
    Limits limits = limits_of(arena, judge->options.profile, new);
    bool needs_baseline = false;
    bool old_has_failed = old && (judge->old_failures == ALL_FAILED ||
                                  (judge->old_failures == SOME_FAILED && result_is_of_failure(&old_side->record, old)));
    remark_on_losses(judge, new, limits);
    EACH (limit, limits) {
        if (limit->kind == LIMIT_GROWTH)
            continue;
        bool lacks_work = judge->is_partial || limit_lacks_work(limit, new);
        Obstacle obstacle = old && limit->relative && !lacks_work
                                ? obstacle_between(arena, limit, old, new, old_side, old_has_failed)
                                : (Obstacle){0};
        needs_baseline |= limit->relative != 0;
        if (obstacle.cause)
            remark_on_obstacle(judge, new, obstacle);
        if ((limit->relative && old_side && !old) || (obstacle.cause && !obstacle.may_only_undercount))
            continue;
        if (!check_limit(judge, limit, pair, !lacks_work && !obstacle.cause, error))
            return false;
    }
    if (new->is_inlining_unknown && (limits.count || old))
        remark(judge, false, new->name, ONLY_REAL_CALLS, format(arena, "region '%s': " ONLY_REAL_CALLS, new->name));
    if (result_failed(new) && limits.count)
        remark(judge, true, new->name, "empty", format(arena, "region '%s' measured nothing", new->name));
    else if (old && new->why_empty && !old->why_empty)
        remark(judge, limits.count && is_expected_to_run(judge, new), new->name, "empty",
               format(arena, "region '%s' measured nothing this time", new->name));
    if (old_side && !old && !judge->options.allows_new)
        remark_on_new_region(judge, new, needs_baseline);
    return true;
}

static void remark_on_vanished(Judge *judge, const Result *old)
{
    const StoredRun *side = judge->comparison->old;
    if (!side->record.base_commit)
        remark(judge, judge->has_limits, old->name, "vanished",
               format(judge->arena,
                      "region '%s' of %s is missing from the new run; if that is meant, save the baseline again",
                      old->name, side->path));
}

/* Notes the fingerprint items that differ. A difference usually applies to every region, and then no region is
 * named. */
static void remark_on_fingerprints(Judge *judge, RegionPairs pairs)
{
    SCRATCH(scratch);
    typedef struct {
        Name text;
        Strings regions;
    } Difference;
    Table found = TABLE(Name, Difference);
    size_t compared = 0;
    EACH (pair, pairs) {
        if (!pair->old || !pair->new)
            continue;
        compared++;
        SCRATCH(arena);
        Strings differences = fingerprint_differences(&arena, &pair->old->fingerprint, &pair->new->fingerprint);
        EACH (text, differences) {
            Difference *difference = table_put(&scratch, &found, &(Name){intern(*text)});
            PUSH(&scratch, difference->regions, pair->new->name);
        }
    }
    EACH_ROW (const Difference, difference, found) {
        Strings regions = difference->regions;
        const char *where = regions.count == compared ? ""
                            : regions.count == 1      ? format(&scratch, " (in region '%s')", regions.items[0])
                                                      : where_it_applies(&scratch, "region", regions);
        remark(judge, false, NULL, difference->text, format(judge->arena, "%s%s", difference->text, where));
    }
}

/* A change may fix a test that failed on the base, so such a test is treated as new. But a base that fails everywhere
 * more likely lacks an input. That is a gap, since it would otherwise let every change pass. */
static void remark_on_failed_base(Judge *judge)
{
    Arena *arena = judge->arena;
    const StoredRun *base = judge->comparison->old;
    const Record *record = &base->record;
    bool has_whole_regions = failure_spares_some(record);
    remark(judge, judge->has_limits && !has_whole_regions, NULL, "failed base",
           format(arena, "on %s, %s, so %s", stored_run_title(arena, base), describe_failure(arena, record),
                  has_whole_regions ? "its regions count as new" : "there is no complete result to compare with"));
}

/* Notes the old side's caveats that the user has not seen. For the base of --against, that is all of them, unless the
 * new side has the same cause. A stored run showed its caveats when it ran, so only those about reading its files are
 * new. */
static void remark_on_old_caveats(Judge *judge)
{
    SCRATCH(scratch);
    Arena *arena = judge->arena;
    const StoredRun *old = judge->comparison->old;
    Table said = TABLE(uint64_t, uint64_t);
    Caveats before = record_caveats(arena, &old->record),
            now = record_caveats(&scratch, &judge->comparison->new->record);
    EACH (caveat, now)
        table_add(&scratch, &said, &caveat->cause);
    EACH (caveat, before) {
        if (old->record.base_commit)
            caveat->text = format(arena, "on %s: %s", stored_run_title(arena, old), caveat->text);
        if ((old->record.base_commit || caveat->kind == NOTE_FILE) && !table_get(&said, &caveat->cause))
            PUSH(arena, judge->notes, *caveat);
    }
}

/* Why the counts of `new` may be incomplete, or NULL. Incomplete counts could pass a limit that the full work
 * exceeds. */
static const char *why_partial(Arena *arena, const StoredRun *old, const StoredRun *new)
{
    if (health_of(&new->record).is_partial)
        return format(arena, "the run in %s %s, so its counts may be partial", stored_run_title(arena, new),
                      new->record.ending.interrupted ? "was interrupted" : "failed or lacks a rank or a shard");
    if (old && record_is_one_rank(&new->record) && !record_is_one_rank(&old->record))
        return format(arena, "%s is one rank, and %s is a whole job; compare the result of `profrun merge`", new->path,
                      old->path);
    return NULL;
}

static void judge_sides(Judge *judge)
{
    const StoredRun *old = judge->comparison->old;
    const char *of_old = old ? why_partial(judge->arena, NULL, old) : NULL,
               *of_new = why_partial(judge->arena, old, judge->comparison->new);
    if (old)
        remark_on_old_caveats(judge);
    if (of_old && old->record.base_commit) {
        remark_on_failed_base(judge);
    } else if (of_old) {
        remark(judge, false, NULL, of_old, of_old);
        judge->old_failures = failure_spares_some(&old->record) ? SOME_FAILED : ALL_FAILED;
    }
    judge->is_partial = of_new != NULL;
    if (of_new && (old || judge->has_limits))
        remark(judge, judge->has_limits, NULL, of_new, of_new);
}

static bool has_excess(const Comparison *comparison, size_t first_result)
{
    for (size_t i = first_result; i < comparison->results.count; i++)
        if (comparison->results.items[i].kind == RESULT_EXCEEDED)
            return true;
    return false;
}

static bool judge_pair(Judge *judge, RegionPair pair, Error *error)
{
    Comparison *comparison = judge->comparison;
    size_t gaps = judge->gaps.count, results = comparison->results.count;
    RegionChange change = {0};
    if (pair.new && !judge_region(judge, pair, error))
        return false;
    if (!comparison->old)
        return true;
    if (!diff_region(judge->arena, pair.old, pair.new, judge->options.event, &change, error))
        return false;
    if (pair.old && !pair.new)
        remark_on_vanished(judge, pair.old);
    if (change.has_unpaired_lines)
        remark(judge, false, pair.label, "unpaired",
               format(judge->arena,
                      "region '%s': some lines are shown only by their function, since one side has no record of "
                      "their text: the source was missing or newer than the program, or an earlier release measured it",
                      pair.label));
    change.name = pair.label;
    change.old_name = pair.old && pair.is_renamed ? pair.old->name : NULL;
    change.fails = judge->gaps.count > gaps || has_excess(comparison, results) ||
                   (pair.new &&result_is_of_failure(&comparison->new->record, pair.new));
    PUSH(judge->arena, comparison->regions, change);
    return true;
}

static bool judge_growth(Judge *judge, Error *error)
{
    Arena *arena = judge->arena;
    Comparison *comparison = judge->comparison;
    GrowthVerdict verdict;
    if (!growth_judge(arena, judge->options.profile, comparison->old, comparison->new, judge->is_partial, &verdict,
                      error))
        return false;
    EACH (result, verdict.results)
        PUSH(arena, comparison->results, *result);
    caveats_join(arena, &judge->gaps, verdict.gaps);
    caveats_join(arena, &judge->notes, verdict.notes);
    comparison->notes = verdict.risen;
    return true;
}

bool compare(Arena *arena, const StoredRun *old, const StoredRun *new, ComparisonOptions options,
             Comparison *comparison, Error *error)
{
    *comparison = (Comparison){.old = old, .new = new};
    options.allows_new |= old && old->record.base_commit;
    Judge judge = {arena,
                   options,
                   comparison,
                   .old_programs = old ? programs_of(arena, old) : (Strings){0},
                   .accepting = accepting_command(arena, comparison),
                   .has_limits = profile_has_limits(options.profile)};
    aliases_join(arena, &judge.aliases, new->record.aliases);
    aliases_join(arena, &judge.aliases, old ? old->record.aliases : (Aliases){0});
    caveats_join(arena, &comparison->other_caveats, new->record.caveats);
    comparison->unmeasured = coverage_remarks(arena, old, new);
    bool is_selection = record_is_selection(&new->record);
    RegionPairs pairs = match_regions(arena, old, new, options.allows_new && !is_selection);
    remark_on_fingerprints(&judge, pairs);
    judge_sides(&judge);
    EACH (pair, pairs)
        if ((pair->new || !is_selection) && !judge_pair(&judge, *pair, error))
            return false;
    if (!judge_growth(&judge, error))
        return false;
    comparison->set_aside = describe_set_aside(arena, comparison->regions.items, comparison->regions.count);
    Strings notes = caveats_told(arena, judge.notes);
    EACH (note, notes)
        PUSH(arena, comparison->notes, *note);
    comparison->gaps = caveats_told(arena, judge.gaps);
    return true;
}

bool comparison_fails(const Comparison *comparison)
{
    return comparison->gaps.count > 0 || has_excess(comparison, 0);
}
