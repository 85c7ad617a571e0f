#include "run/history/trends.h"

#include "gate/matching.h"
#include "run/history/shifts.h"
#include "run/history/steps.h"

/* Only two runs are open at a time, since a history of a large suite would not fit in memory. */
typedef struct {
    Arena *arena;
    const Timeline *timeline;
    History *history;
    Results latest;             /* the figures of each trend at its last point */
    VECTOR(TrendSteps) changes; /* of each trend */
    size_t previous;            /* the last commit that had figures */
    Table warned;
} Follower;

static Result figures_of(const Result *result)
{
    return (Result){.name = intern(result->name),
                    .program = result->program,
                    .case_name = result->case_name,
                    .group = result->group,
                    .harness = result->harness,
                    .events = result->events,
                    .tally = {.calls = result->tally.calls, .routines = result->tally.routines}};
}

/* A match by equal figures counts as a rename only between one measured commit and the next. */
static size_t find_trend(Follower *follower, RegionPair pair, size_t commit)
{
    History *history = follower->history;
    size_t number = pair.old ? (size_t)(pair.old - follower->latest.items) : history->trends.count;
    const Trend *trend = pair.old ? AT(history->trends, number) : NULL;
    if (trend && pair.is_renamed && AT(trend->points, trend->points.count - 1)->commit != follower->previous)
        return history->trends.count;
    if (trend && pair.is_renamed)
        PUSH(follower->arena, history->renamings, (Renaming){commit, trend->name, intern(pair.label), false});
    return number;
}

static bool add_point(Follower *follower, size_t number, RegionPair pair, size_t commit, Error *error)
{
    SCRATCH(scratch);
    Arena *arena = follower->arena;
    History *history = follower->history;
    const Result *result = pair.new;
    const Metric *metric = metric_followed(&scratch, follower->timeline, result, error);
    if (!metric)
        return false;
    history->event = intern(metric->name);
    history->unit = metric->unit;
    if (number == history->trends.count) {
        PUSH(arena, history->trends, (Trend){.events = result->events});
        PUSH(arena, follower->latest, (Result){0});
        PUSH(arena, follower->changes, (TrendSteps){0});
    }
    Trend *trend = AT(history->trends, number);
    Result *latest = AT(follower->latest, number);
    Shift shift = trend->points.count ? shift_between(follower->timeline, latest, result) : (Shift){0};
    if (shift.percent != 0)
        PUSH(arena, *AT(follower->changes, number),
             (TrendStep){number, AT(trend->points, trend->points.count - 1)->commit, commit, .shift = shift});
    *latest = figures_of(result);
    memcpy(latest->totals, result->totals, sizeof latest->totals);
    trend->name = intern(pair.label);
    Point point = {commit, NEW(arena, Count, trend->events.count),
                   metric_count(metric, result->totals, result->events.count), trend->name};
    memcpy(point.totals, result->totals, trend->events.count * sizeof(Count));
    PUSH(arena, trend->points, point);
    return true;
}

static bool follow(Follower *follower, size_t commit, const StoredRun *run, Error *error)
{
    SCRATCH(arena);
    StoredRun latest = {.record.regions = follower->latest};
    RegionPairs pairs = match_regions(&arena, &latest, run, true);
    KEEP_THOSE(pairs, pair, pair->new != NULL);
    size_t *numbers = NEW(&arena, size_t, pairs.count), known = follower->history->trends.count;
    for (size_t i = 0; i < pairs.count; i++)
        numbers[i] = find_trend(follower, pairs.items[i], commit);
    for (size_t i = 0; i < pairs.count; i++)
        if (!add_point(follower, numbers[i] < known ? numbers[i] : follower->history->trends.count, pairs.items[i],
                       commit, error))
            return false;
    follower->previous = pairs.count ? commit : follower->previous;
    return true;
}

/* The profile's regions that a commit lacks. A suite's tests and the functions of an `each` are not reported, since
 * they come and go. */
static Strings missing_regions(Arena *arena, const Profile *profile, const Record *record)
{
    Table found = TABLE(Name, Name);
    Strings missing = {0};
    EACH (result, record->regions)
        table_add(arena, &found, &(Name){intern(result_own_name(result))});
    EACH (region, profile->regions)
        if (!record->harness && !region->each.count && region->optional != YES &&
            !table_get(&found, &(Name){intern(region->name.text)}) &&
            (!profile->chosen.count || strings_contain(profile->chosen, region->name.text)))
            PUSH(arena, missing, region->name.text);
    return missing;
}

/* Adds one warning for each kind of caveat, with the first commit that has it. A region with a loss has no point in
 * that commit, and the warning says why. */
static void add_warnings(Follower *follower, size_t commit, const Record *record)
{
    SCRATCH(arena);
    Caveats caveats = record_caveats(&arena, record);
    KEEP_THOSE(caveats, caveat, caveat_is_loss(caveat) || caveat->kind == NOTE_DEBUG_INFO);
    EACH (caveat, caveats) {
        uint32_t known = follower->warned.count;
        if (table_add(follower->arena, &follower->warned, &(int64_t){caveat->kind}) == known)
            PUSH(follower->arena, follower->history->warnings,
                 format(follower->arena, "first in %.7s: %s%s", follower->timeline->commits.items[commit].id,
                        caveat->text,
                        caveat_is_loss(caveat) ? "; the history leaves out such incomplete figures" : ""));
    }
    EACH (sentence, record->unmeasured)
        strings_add_once(follower->arena, &follower->history->warnings, intern(*sentence));
}

static bool add_run(Follower *follower, size_t commit, CommitReport *report, Error *error)
{
    SCRATCH(arena);
    const Timeline *timeline = follower->timeline;
    const Kept *kept = timeline->known[commit].kept;
    StoredRun run;
    if (!timeline_open(&arena, timeline, commit, true, &run, error))
        return false;
    add_warnings(follower, commit, &run.record);
    timeline_keep_whole(timeline, &run.record);
    Strings missing = missing_regions(&arena, &timeline->profile, &run.record);
    report->run = copy(follower->arena, run.path);
    if (!kept->reason && (missing.count || !run.record.regions.count)) {
        report->status = COMMIT_LACKING;
        report->reason = format(follower->arena, "it has no figures for %s",
                                missing.count ? join_some_quoted(&arena, missing, 5) : "any region");
    } else if (!kept->reason) {
        report->status = equal(kept->run, report->commit->id) ? COMMIT_MEASURED : COMMIT_UNCHANGED;
    }
    return follow(follower, commit, &run, error);
}

static int compare_renamings(const void *a_pointer, const void *b_pointer)
{
    const Renaming *a = a_pointer, *b = b_pointer;
    return a->commit != b->commit ? ORDER(a->commit, b->commit) : strcmp(a->from, b->from);
}

bool history_of_timeline(const Timeline *timeline, History *history, Error *error)
{
    Arena *arena = timeline->arena;
    *history = (History){.profile = timeline->profile.name, .folder = timeline->folder, .has_base = timeline->has_base};
    Follower follower = {arena, timeline, history, .warned = TABLE(int64_t, int64_t)};
    for (size_t i = 0; i < timeline->commits.count; i++) {
        const Kept *kept = timeline->known[i].kept;
        CommitReport report = {.commit = &timeline->commits.items[i],
                               .status = !kept                           ? COMMIT_SKIPPED
                                         : kept->outcome == KEPT_UNBUILT ? COMMIT_UNBUILT
                                                                         : COMMIT_FAILED,
                               .reason = kept ? kept->reason : NULL};
        if (kept && kept->run && !add_run(&follower, i, &report, error))
            return false;
        PUSH(arena, history->commits, report);
    }
    EACH (rename, timeline->renames)
        if (rename->commit < timeline->commits.count)
            PUSH(arena, history->renamings, (Renaming){rename->commit, rename->from, rename->to, true});
    SORT(history->renamings, compare_renamings);
    return find_steps(timeline, follower.changes.items, history, error);
}
