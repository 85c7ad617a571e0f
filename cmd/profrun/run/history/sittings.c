#include "run/history/sittings.h"

#include <math.h>

#include "gate/matching.h"
#include "run/history/rounds.h"
#include "run/history/shifts.h"

/* Percent. Threads may move a count this little from run to run. */
static const double UNMOVED = 0.05;

/* Set `is_strict` for two runs of one commit, which must have the same regions and nearly the same counts. */
static bool runs_differ(const Timeline *timeline, const StoredRun *old, const StoredRun *new, bool is_strict)
{
    SCRATCH(arena);
    RegionPairs pairs = match_regions(&arena, old, new, false);
    EACH (pair, pairs) {
        if (!pair->old || !pair->new) {
            if (is_strict)
                return true;
            continue;
        }
        Shift shift = shift_between(timeline, pair->old, pair->new);
        if (shift.is_step || (is_strict && fabs(shift.percent) > UNMOVED) ||
            fingerprint_differences(&arena, &pair->old->fingerprint, &pair->new->fingerprint).count)
            return true;
    }
    return false;
}

static bool settle_sitting(Timeline *timeline, Name sitting, bool holds, Error *error)
{
    EACH (commit, timeline->commits) {
        SCRATCH(arena);
        Kept *kept = kept_read(&arena, timeline->folder, commit->id);
        if (!kept || kept->sitting != sitting)
            continue;
        kept->sitting = timeline->sitting;
        if (!holds)
            kept_remove(timeline->folder, commit->id);
        else if (!kept_write(kept, timeline->folder, commit->id, error))
            return false;
    }
    if (!holds && !timeline->options.is_quiet)
        timeline->options.say("a commit's figures differ from its kept result, perhaps after an upgrade of a compiler "
                              "or a library, so the kept commits are measured again");
    timeline_load(timeline);
    return true;
}

static bool measure_again(Timeline *timeline, size_t commit, const StoredRun *before, Error *error)
{
    SCRATCH(arena);
    Name sitting = timeline->known[commit].kept->sitting;
    int64_t owner = (int64_t)timeline->known[commit].owner;
    StoredRun now;
    if (!round_run(timeline, (Indexes){&owner, 1, 0}, true, error))
        return false;
    bool has_figures = timeline->known[owner].has_figures;
    return (!has_figures || timeline_open(&arena, timeline, (size_t)owner, false, &now, error)) &&
           settle_sitting(timeline, sitting, has_figures && !runs_differ(timeline, before, &now, true), error);
}

bool sittings_check(Timeline *timeline, bool *has_checked, Error *error)
{
    const Knowledge *known = timeline->known, *previous = NULL;
    *has_checked = false;
    for (size_t i = 0; i < timeline->commits.count; previous = known[i].has_figures ? &known[i] : previous, i++) {
        SCRATCH(arena);
        CommitPair pair;
        if (!known[i].has_figures || !previous || previous->kept->sitting == known[i].kept->sitting)
            continue;
        if (!commit_pair_open(&arena, timeline, (size_t)(previous - known), i, &pair, error))
            return false;
        size_t side = previous->kept->sitting == timeline->sitting;
        *has_checked = runs_differ(timeline, &pair.runs[0], &pair.runs[1], false);
        if (*has_checked)
            return measure_again(timeline, pair.commits[side], &pair.runs[side], error);
    }
    return true;
}
