/* What a history has found. A trend is one region's figures along the commits. A shift is its change between two
 * commits, and a step is a shift above the threshold. Drift is a series of smaller shifts that together exceed the
 * threshold. */
#pragma once

#include "costs/events.h"
#include "run/history/commits.h"

typedef enum {
    COMMIT_MEASURED,
    COMMIT_UNCHANGED, /* it has the result of another, so it was not run */
    COMMIT_SKIPPED,   /* by --step */
    COMMIT_UNBUILT,
    COMMIT_FAILED,
    COMMIT_LACKING,
    COMMIT_STATUSES,
} CommitStatus;

static inline const char *commit_status_name(CommitStatus status)
{
    static const char *const names[] = {"measured",       "unchanged", "skipped",
                                        "does not build", "fails",     "lacks a region"};
    return names[status];
}

typedef struct {
    const Commit *commit;
    CommitStatus status;
    const char *reason; /* why it did not build, failed or lacks a region; it may quote their output */
    const char *run;    /* its folder; or NULL */
} CommitReport;

typedef struct {
    uint64_t commit;
    Count *totals;
    Count value; /* of the event that is followed */
    Name name;   /* in that commit */
} Point;

typedef struct {
    Count old, new;
    double percent;   /* without the noise that no limit judges */
    double threshold; /* percent: --step, or else the region's relative limit, or else 1 */
    bool is_step;
} Shift;

/* A line that caused a step. A line whose cost fell is shown as it is in the earlier commit. */
typedef struct {
    Name file, function; /* `file` is NULL for a whole function */
    const char *path;    /* in the repository; or NULL */
    int64_t line;
    Count change;
    const char *calls; /* "malloc 0 → 10 calls", or "" */
    bool is_edited;
    int64_t first_line; /* of `context` */
    Strings context;    /* the line, and a few on either side */
} StepLine;
typedef VECTOR(StepLine) StepLines;

/* A change from one measured commit to the next. */
typedef struct {
    size_t trend;
    size_t since, commit;
    Shift shift;
    StepLines lines;
    Strings notes;
} TrendStep;
typedef VECTOR(TrendStep) TrendSteps;

/* The range of commits in which the changes below the threshold have their largest sum, if that sum exceeds the
 * threshold. Steps are left out. */
typedef struct {
    size_t since, commit;
    double percent, threshold;
    size_t rises; /* 0 if there is no drift */
    TrendSteps largest;
} Drift;

typedef struct {
    Name name; /* the latest */
    Events events;
    VECTOR(Point) points;
    Drift drift;
} Trend;

typedef struct {
    size_t commit;
    Name from, to;
    bool is_of_function; /* and not of a region */
} Renaming;

typedef struct {
    const char *profile, *range, *folder;
    Name event;
    Unit unit;
    bool has_base; /* the first commit is the parent of the range */
    VECTOR(CommitReport) commits;
    VECTOR(Trend) trends;
    TrendSteps steps; /* by commit, and then the largest first */
    VECTOR(Renaming) renamings;
    Strings warnings;
} History;
