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

/* The change of an own line, including the library code under it. Line 0 also collects a function's lines that could
 * not be paired with the other side's. */
typedef struct {
    Name file, function;
    int64_t line;
    Change cost;
    const char *led_to;     /* "malloc 0 → 10,000 calls", or "" */
    const LedTo *leads_to;  /* in the new source; NULL if it is gone */
    const SourceText *text; /* of its file in the new source; or NULL */
    bool is_gone, is_edited;
    bool only_calls; /* the function has no self cost in the region; it may only call the region */
} OwnLineChange;

typedef struct {
    const char *name, *event;
    Unit unit;
    const Result *old, *new; /* one may be NULL */
    /* judge.c sets the next two fields. */
    const char *old_name; /* if it was renamed; or NULL */
    bool fails;
    ChangeStatus status;
    Change total;
    Count set_aside;                  /* how much of the change in `total` is noise; see noise.h */
    Change calls;                     /* either may be UNKNOWN_CALLS */
    bool is_empty;                    /* on both sides, so that nothing was compared */
    bool is_within_noise;             /* its times differ, but their intervals overlap */
    bool compares_calls;              /* false if the functions' calls are unknown, or only upper bounds */
    VECTOR(FunctionChange) functions; /* those that changed, the largest change first */
    bool compares_own_lines, has_unpaired_lines;
    VECTOR(OwnLineChange) own_lines; /* those that changed, the largest change first */
    /* One entry for each edit, which is a run of changed lines in a function. Its cost is the inclusive cost of all
     * those lines. */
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

/* The line's library calls on the new side alone, as in "malloc 10,000 calls". */
const char *own_line_calls(Arena *arena, const OwnLineChange *line);
/* A note for a diff by source function, if only one side has inlined functions; otherwise NULL. */
const char *source_rows_caveat(const RegionChange *change);

/* "+1.25%", "0%", "new" or "gone". */
const char *change_percent(Arena *arena, Change change);

typedef enum { DIFF_BY_CHANGE, DIFF_BY_PERCENT, DIFF_BY_CALLS, DIFF_BY_NAME } DiffOrder;
/* Sorts the functions and own lines, and drops those that changed by less than `threshold` percent of the total. */
void diff_arrange(RegionChange *change, DiffOrder order, double threshold);
