/* What changed between two results of a region, which must have their outlines. Functions are matched by their stable
 * names, or else as renames.h says, and lines as line_pairs.h says, so that moved code shows no change. */
#pragma once

#include "store/result.h"

typedef struct {
    Count old, new;
} Change;

typedef enum { CHANGE_SAME, CHANGE_CHANGED, CHANGE_NEW, CHANGE_VANISHED } ChangeStatus;
extern const char *const change_status_names[];

typedef struct {
    Name file;
    int64_t line; /* in the new source, unless it is gone */
    Change self;
    bool is_gone;
} LineChange;

typedef struct {
    ChangeStatus status;
    Name name, file;
    Name old_name; /* if it was renamed; or NULL */
    Change self, calls;
    VECTOR(LineChange) lines; /* the largest change first */
} FunctionChange;

/* A line of the user's own, with the library code under it. Line 0 also stands for those of a function that cannot be
 * paired. */
typedef struct {
    Name file, function;
    int64_t line;
    Change cost;
    const char *led_to;     /* "malloc 0 → 10,000 calls", or "" */
    const LedTo *leads_to;  /* in the new source; NULL if it is gone */
    const SourceText *text; /* of its file in the new source; or NULL */
    bool is_gone, is_edited;
    bool only_calls; /* its function has no cost of its own here, as where it calls the region */
} OwnLineChange;

typedef struct {
    const char *name, *event;
    Unit unit;
    const Result *old, *new; /* one may be NULL */
    /* These two are for the gate to set. */
    const char *old_name; /* if it was renamed; or NULL */
    bool fails;
    ChangeStatus status;
    Change total;
    Count set_aside;                  /* of that change; see noise.h */
    Change calls;                     /* either may be UNKNOWN_CALLS */
    bool is_empty;                    /* on both sides, so that nothing was compared */
    bool is_within_noise;             /* its times differ, but their intervals overlap */
    bool compares_calls;              /* of functions: not where they are unknown, or only upper bounds */
    VECTOR(FunctionChange) functions; /* those that changed, the largest change first */
    bool compares_own_lines, has_unpaired_lines;
    VECTOR(OwnLineChange) own_lines; /* those that changed, the largest change first */
    /* One line for each edit of a function. Its cost is that of all the edit's lines, with all that they call. */
    VECTOR(OwnLineChange) edits;
    Strings notes;
} RegionChange;

/* `event` may be NULL, for the first. */
bool diff_region(Arena *arena, const Result *old, const Result *new, const char *event, RegionChange *change,
                 Error *error);

static inline Count change_delta(Change change)
{
    return count_sum(change.new, change.old == INT64_MIN ? INT64_MAX : -change.old);
}

static inline Count judged_change(const RegionChange *region)
{
    return count_sum(change_delta(region->total), -region->set_aside);
}

/* Its `led_to` with nothing to compare: "malloc 10,000 calls". */
const char *own_line_calls(Arena *arena, const OwnLineChange *line);
/* For a diff by source function; NULL if there is nothing to say. */
const char *source_rows_caveat(const RegionChange *change);

/* "+1.25%", "0%", "new" or "gone". */
const char *change_percent(Arena *arena, Change change);

typedef enum { DIFF_BY_CHANGE, DIFF_BY_PERCENT, DIFF_BY_CALLS, DIFF_BY_NAME } DiffOrder;
/* Sorts the functions and own lines anew, without those that changed by less than `threshold` percent of the total. */
void diff_arrange(RegionChange *change, DiffOrder order, double threshold);
