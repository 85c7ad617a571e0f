#include "run/history/search.h"

#include "gate/matching.h"
#include "run/history/shifts.h"

StepSearch search_begin(const Timeline *timeline)
{
    size_t count = timeline->commits.count;
    Arena *arena = timeline->arena;
    return (StepSearch){timeline, NEW(arena, size_t, count), NEW(arena, bool, count), NEW(arena, bool, count)};
}

/* The commit that last edited the line which best explains the rise; or 0 if that line is no step by itself. */
static size_t guess_commit(CommitPair *pair, RegionPair regions)
{
    Arena *arena = pair->arena;
    const Commit *commits = pair->timeline->commits.items;
    StepLines lines;
    const char *doubt;
    Error ignored;
    if (!explain_shift(arena, pair, regions.old, regions.new, &lines, &doubt, &ignored) || !lines.count ||
        !lines.items->is_edited || !lines.items->path)
        return 0;
    Shift shift = shift_between(pair->timeline, regions.old, regions.new);
    if (percent_of((double)lines.items->change, (double)shift.old) <= shift.threshold)
        return 0;
    Repository repository = pair->timeline->repository;
    repository.arena = arena;
    const char *blamed = git_text(
        &repository,
        GIT("blame", "--first-parent", "--porcelain", "-w", format(arena, "-L%lld,+1", (long long)lines.items->line),
            format(arena, "%s..%s", commits[pair->commits[0]].id, commits[pair->commits[1]].id), "--",
            lines.items->path),
        &ignored);
    for (size_t i = pair->commits[0] + 1; blamed && i <= pair->commits[1]; i++)
        if (starts_with(blamed, commits[i].id))
            return i;
    return 0;
}

/* `guess` may be NULL. */
static bool compare_ends(const Timeline *timeline, size_t first, size_t last, bool *differ, size_t *guess, Error *error)
{
    SCRATCH(arena);
    CommitPair pair;
    *differ = false;
    if (timeline->known[first].kept->run == timeline->known[last].kept->run)
        return true;
    if (!commit_pair_open(&arena, timeline, first, last, &pair, error))
        return false;
    RegionPairs pairs = match_regions(&arena, &pair.runs[0], &pair.runs[1], true);
    const RegionPair *worst = NULL;
    double largest = 0;
    EACH (regions, pairs) {
        Shift shift = regions->old && regions->new ? shift_between(timeline, regions->old, regions->new) : (Shift){0};
        *differ |= shift.is_step || !regions->old || !regions->new;
        worst = shift.is_step && shift.percent > largest ? regions : worst;
        largest = worst == regions ? shift.percent : largest;
    }
    if (guess && worst)
        *guess = guess_commit(&pair, *worst);
    return true;
}

static void want(Arena *arena, const Timeline *timeline, size_t commit, Indexes *commits)
{
    if (!timeline->known[commit].kept)
        PUSH(arena, *commits, (int64_t)commit);
}

/* Adds the middle commit of each range of unknown commits, from `first` up to `end`. */
static void halve_unknown_ranges(Arena *arena, const Timeline *timeline, size_t first, size_t end, Indexes *commits)
{
    for (size_t start = first; start < end; start++) {
        size_t stop = start;
        while (stop < end && !timeline->known[stop].kept)
            stop++;
        if (stop > start)
            want(arena, timeline, (start + stop - 1) / 2, commits);
        start = stop;
    }
}

/* Stops guessing in a range after a wrong guess. If many commits each made one line a little dearer, guessing would
 * otherwise work through them one at a time. */
static bool check_guess(StepSearch *search, size_t first, size_t last, Error *error)
{
    const Timeline *timeline = search->timeline;
    bool was_right = false;
    if (last + 1 == timeline->commits.count || !search->is_guessed[last + 1])
        return true;
    if (timeline->known[last + 1].has_figures && !compare_ends(timeline, last, last + 1, &was_right, NULL, error))
        return false;
    for (size_t i = first + 1; !was_right && i <= last; i++)
        search->is_past_guesses[i] = true;
    return true;
}

/* Both ends have figures, and no commit between them has. */
static bool divide(Arena *arena, StepSearch *search, size_t first, size_t last, Indexes *commits, Error *error)
{
    const Timeline *timeline = search->timeline;
    Indexes middles = {0};
    halve_unknown_ranges(arena, timeline, first + 1, last, &middles);
    if (!middles.count || search->agrees_with[first] == last)
        return true;
    bool differ;
    size_t guess = 0, before = commits->count;
    if (!check_guess(search, first, last, error) ||
        !compare_ends(timeline, first, last, &differ, search->is_past_guesses[last] || last - first < 4 ? NULL : &guess,
                      error))
        return false;
    search->agrees_with[first] = differ ? 0 : last;
    if (guess) {
        search->is_guessed[guess] = true;
        want(arena, timeline, guess - 1, commits);
        want(arena, timeline, guess, commits);
    }
    for (size_t i = 0; differ && commits->count == before + i && i < middles.count; i++)
        PUSH(arena, *commits, middles.items[i]);
    return true;
}

/* Beyond the first or the last commit with figures, it bisects only to find where the figures begin or end. */
static void find_edge(Arena *arena, const Timeline *timeline, size_t edge, bool is_first, Indexes *commits)
{
    size_t first = is_first ? edge : edge + 1, end = first;
    while (is_first && first > 0 && !timeline->known[first - 1].kept)
        first--;
    while (!is_first && end < timeline->commits.count && !timeline->known[end].kept)
        end++;
    halve_unknown_ranges(arena, timeline, first, end, commits);
}

bool search_next(Arena *arena, StepSearch *search, Indexes *commits, Error *error)
{
    const Timeline *timeline = search->timeline;
    size_t count = timeline->commits.count, previous = count;
    *commits = (Indexes){0};
    want(arena, timeline, 0, commits);
    if (count > 1)
        want(arena, timeline, count - 1, commits);
    if (commits->count)
        return true;
    for (size_t i = 0; i < count; i++) {
        if (!timeline->known[i].has_figures)
            continue;
        if (previous == count)
            find_edge(arena, timeline, i, true, commits);
        else if (!divide(arena, search, previous, i, commits, error))
            return false;
        previous = i;
    }
    if (previous == count)
        halve_unknown_ranges(arena, timeline, 0, count, commits);
    else
        find_edge(arena, timeline, previous, false, commits);
    return true;
}
