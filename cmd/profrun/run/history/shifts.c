#include "run/history/shifts.h"

#include <math.h>

#include "base/text_file.h"
#include "base/unicode.h"
#include "gate/noise.h"
#include "gate/obstacles.h"
#include "gate/region_limits.h"
#include "store/outlines.h"

static const double DEFAULT_THRESHOLD = 1;
enum { CONTEXT_LINES = 3, MAX_TEXT_LENGTH = 200 };

const Metric *metric_followed(Arena *arena, const Timeline *timeline, const Result *result, Error *error)
{
    const char *event = timeline->event ? timeline->event : result->events.names[0];
    return metric_find(arena, metrics_for(arena, &result->events), event, error);
}

static double threshold_for(Arena *arena, const Timeline *timeline, const Result *result, const char *event)
{
    if (timeline->step >= 0)
        return timeline->step;
    Limits limits = limits_of(arena, &timeline->profile, result);
    EACH (limit, limits)
        if (limit->relative && limit->kind == LIMIT_TOTAL && limit_is_on(limit, event))
            return fmax((double)limit->amount, 0);
    return DEFAULT_THRESHOLD;
}

Shift shift_between(const Timeline *timeline, const Result *old, const Result *new)
{
    SCRATCH(arena);
    Error ignored;
    const Metric *metric = metric_followed(&arena, timeline, new, &ignored);
    if (!metric || !events_equal(&old->events, &new->events))
        return (Shift){0};
    Shift shift = {metric_count(metric, old->totals, old->events.count),
                   metric_count(metric, new->totals, new->events.count),
                   .threshold = threshold_for(&arena, timeline, new, metric->name)};
    double change = (double)shift.new - (double)shift.old - (double)noise_in(old, new, metric->name);
    Count ignored_change =
        MAX(timeline->profile.ignored_rise, equal(metric->name, "Ir") ? interpreter_noise(old, new) : 0);
    shift.percent = percent_of(change, fmax((double)shift.old, 1));
    shift.is_step = fabs(shift.percent) > shift.threshold * (1 + 1e-12) && fabs(change) >= (double)ignored_change;
    return shift;
}

typedef struct {
    Name path;
    bool is_read;
    Strings lines;
} CommittedSource;

bool commit_pair_open(Arena *arena, const Timeline *timeline, size_t old, size_t new, CommitPair *pair, Error *error)
{
    *pair = (CommitPair){
        arena, timeline, {old, new}, .sources = {TABLE(Name, CommittedSource), TABLE(Name, CommittedSource)}};
    return timeline_open(arena, timeline, old, false, &pair->runs[0], error) &&
           timeline_open(arena, timeline, new, false, &pair->runs[1], error);
}

/* Reads a source from git, since the tree in which the commit was built is gone. */
static Strings committed_lines(CommitPair *pair, size_t side, const char *path)
{
    CommittedSource *source = table_put(pair->arena, &pair->sources[side], &(Name){intern(path)});
    Repository repository = pair->timeline->repository;
    repository.arena = pair->arena;
    Error ignored;
    const char *object = format(pair->arena, "%s:%s", pair->timeline->commits.items[pair->commits[side]].id, path),
               *text = source->is_read ? NULL : git_text(&repository, GIT("cat-file", "blob", object), &ignored);
    source->is_read = true;
    source->lines = text ? split_lines(pair->arena, text) : source->lines;
    return source->lines;
}

static void add_context(Arena *arena, CommitPair *pair, size_t side, const SourceText *text, StepLine *line)
{
    if (!text || !text->path)
        return;
    const char *top = pair->timeline->known[pair->commits[side]].kept->top,
               *path = path_normal(pair->arena, path_join(pair->arena, top, text->path)),
               *inside = path_below(path, top);
    Strings lines = inside ? committed_lines(pair, side, inside) : (Strings){0};
    line->path = lines.count ? intern(inside) : NULL;
    if (line->line < 1 || line->line > (int64_t)lines.count)
        return;
    line->first_line = MAX(line->line - CONTEXT_LINES, 1);
    for (int64_t number = line->first_line; number <= MIN(line->line + CONTEXT_LINES, (int64_t)lines.count); number++)
        PUSH(arena, line->context, cut_to_bytes(arena, lines.items[number - 1], MAX_TEXT_LENGTH));
}

/* A new shortcut, such as an early return, lowers the cost of lines that were not edited. So the cause of the fall is
 * taken to be the edited line whose cost grew most. */
static void add_shortcut(Arena *arena, CommitPair *pair, const Result *results, const char *event, StepLines *lines)
{
    SCRATCH(scratch);
    RegionChange change;
    Error ignored;
    const OwnLineChange *largest = NULL;
    if (!diff_region(&scratch, &results[0], &results[1], event, &change, &ignored))
        return;
    EACH (edit, change.edits)
        largest =
            !edit->only_calls && (!largest || change_delta(edit->cost) > change_delta(largest->cost)) ? edit : largest;
    if (!largest)
        return;
    StepLine line = {largest->file,
                     largest->function,
                     .line = largest->line,
                     .change = change_delta(largest->cost),
                     .calls = copy(arena, largest->led_to),
                     .is_edited = true};
    add_context(arena, pair, 1, largest->text, &line);
    PUSH(arena, *lines, line);
}

/* A fall is explained as a rise, with the two commits swapped. */
bool explain_shift(Arena *arena, CommitPair *pair, const Result *old, const Result *new, StepLines *lines,
                   const char **doubt, Error *error)
{
    SCRATCH(scratch);
    Result results[] = {*old, *new};
    StoredRun runs[] = {pair->runs[0], pair->runs[1]};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        runs[i].arena = &scratch;
        runs[i].record.regions = (Results){&results[i], 1, 0};
        results[i].caveats = (Caveats){0};
        if (!outlines_load(&runs[i], NULL, error))
            return false;
    }
    const Metric *metric = metric_followed(&scratch, pair->timeline, new, error);
    if (!metric)
        return false;
    size_t higher = shift_between(pair->timeline, old, new).percent > 0;
    Culprits culprits = blame(&scratch, &results[!higher], &results[higher], metric->name);
    *lines = (StepLines){0};
    if (!higher && !(culprits.count && culprits.items->is_edited))
        add_shortcut(arena, pair, results, metric->name, lines);
    EACH (culprit, culprits) {
        StepLine line = {.file = culprit->file,
                         .function = culprit->function,
                         .line = culprit->line,
                         .change = higher ? culprit->growth : -culprit->growth,
                         .calls = higher && culprit->calls ? copy(arena, culprit->calls) : "",
                         .is_edited = culprit->is_edited};
        add_context(arena, pair, higher, culprit->text, &line);
        PUSH(arena, *lines, line);
    }
    Obstacle obstacle =
        obstacle_between(&scratch, &(Limit){.name = metric->name}, &results[0], &results[1], &runs[0], false);
    *doubt = obstacle.cause ? copy(arena, obstacle.text) : NULL;
    return true;
}
