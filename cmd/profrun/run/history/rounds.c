#include "run/history/rounds.h"

#include "base/unicode.h"
#include "launch/signals.h"
#include "run/history/commit_task.h"
#include "run/history/shifts.h"
#include "run/pool.h"

/* What ends a round early. */
typedef struct {
    bool has_failed;
    int interruption; /* a signal that ended one task, but did not reach the pool */
    Error *error;
} Trouble;

typedef struct {
    Timeline *timeline;
    Indexes commits;
    Tasks tasks;
    bool is_check;
    Trouble *trouble;
} Round;

static int run_task(const void *self, size_t task)
{
    const Round *round = self;
    return commit_task_run(round->timeline, (size_t)round->commits.items[task], !round->is_check);
}

static bool is_needless(const void *self, size_t task)
{
    const Round *round = self;
    return round->trouble->has_failed || (!round->is_check && round->timeline->known[round->commits.items[task]].kept);
}

static const char *describe_progress(const void *self, Arena *arena, size_t running)
{
    const Timeline *timeline = ((const Round *)self)->timeline;
    size_t known = 0;
    (void)running;
    for (size_t i = timeline->has_base; i < timeline->commits.count; i++)
        known += timeline->known[i].kept != NULL;
    return format(arena, "%zu of %zu commits known", known, timeline->commits.count - timeline->has_base);
}

/* The first result shows what the engine counts. */
static bool check_event(const Timeline *timeline, size_t commit, Error *error)
{
    SCRATCH(arena);
    StoredRun run;
    if (!timeline->known[commit].has_figures)
        return true;
    const Metric *metric = timeline_open(&arena, timeline, commit, false, &run, error)
                               ? metric_followed(&arena, timeline, run.record.regions.items, error)
                               : NULL;
    if (metric && metric->is_rate)
        return FAIL(error, "'%s' is a rate; follow one of the events that it is made of", metric->name);
    return metric && (metric->unit != UNIT_NANOSECONDS ||
                      FAIL(error, "a time depends on the machine's state at that moment, so it has no history; "
                                  "count instructions, with the default engine"));
}

static const char *outcome_of(const Timeline *timeline, size_t commit)
{
    const Knowledge *known = &timeline->known[commit];
    if (known->kept->outcome == KEPT_UNBUILT)
        return "does not build";
    if (known->kept->reason)
        return "fails";
    if (!known->has_figures)
        return "lacks the regions";
    return equal(known->kept->run, timeline->commits.items[commit].id) ? "is measured" : "builds the same program";
}

static const char *take_ended(const void *self, Arena *arena, size_t task)
{
    const Round *round = self;
    Trouble *trouble = round->trouble;
    Timeline *timeline = round->timeline;
    size_t index = (size_t)round->commits.items[task];
    const Commit *commit = &timeline->commits.items[index];
    int status = round->tasks.items[task].status;
    if (trouble->has_failed)
        return NULL;
    trouble->interruption = status < 0 && signal_asks_to_end(-status) ? -status : 0;
    trouble->has_failed = !(status == 0 || FAIL(trouble->error, "the work on commit %.7s ended early", commit->id)) ||
                          !timeline_take(timeline, index, trouble->error) ||
                          !check_event(timeline, index, trouble->error);
    if (trouble->has_failed)
        return NULL;
    return format(arena, "[%zu/%zu] %.7s %s: %s", index + !timeline->has_base,
                  timeline->commits.count - timeline->has_base, commit->id, outcome_of(timeline, index),
                  display_head(arena, printable(arena, commit->subject, ""), 60));
}

/* The files that any run so far has used. */
static Table files_used(Arena *arena, const Timeline *timeline)
{
    Table files = TABLE(Name, Name);
    for (size_t i = 0; i < timeline->commits.count; i++)
        if (timeline->known[i].kept && timeline->known[i].owner == i)
            EACH_ROW (const UsedFile, file, timeline->known[i].kept->footprint.used)
                table_add(arena, &files, &file->path);
    return files;
}

/* A commit that changes no file that a run has used may well have its parent's result, so it waits for the commit
 * before it. Chains of waiting commits are limited in length, so that the other jobs are not left idle. */
static Tasks plan_tasks(Arena *arena, const Timeline *timeline, Indexes commits)
{
    enum { SHORT_ROW = 8 };
    Table used = files_used(arena, timeline);
    size_t longest = MAX(commits.count / (size_t)MAX(timeline->options.jobs, 1) / 2, SHORT_ROW), row = 0;
    Tasks tasks = {0};
    EACH (index, commits) {
        const Commit *commit = &timeline->commits.items[*index];
        Task task = {.name = commit->id};
        bool waits = index > commits.items && row < longest && timeline->step < 0;
        for (int64_t i = waits ? index[-1] + 1 : *index; waits && i <= *index; i++)
            EACH (change, timeline->commits.items[i].changes)
                waits &= !table_get(&used, &change->path);
        row = waits ? row + 1 : 0;
        if (waits)
            PUSH(arena, task.after, (int64_t)tasks.count - 1);
        PUSH(arena, tasks, task);
    }
    return tasks;
}

bool round_run(Timeline *timeline, Indexes commits, bool is_check, Error *error)
{
    SCRATCH(arena);
    Trouble trouble = {.error = error};
    Round round = {timeline, commits, .is_check = is_check, .trouble = &trouble};
    round.tasks = plan_tasks(&arena, timeline, commits);
    int interruption =
        pool_run(round.tasks, (Work){&round, run_task, "commit", describe_progress, is_needless, take_ended},
                 &timeline->options);
    interruption = interruption ? interruption : trouble.interruption;
    if (interruption)
        return FAIL_WITH(error, -interruption,
                         "stopped; what was measured is kept, and the same command goes on from there");
    return !trouble.has_failed;
}
