/* How far a region has moved from one commit to another, whether that is a step, and which lines did it. */
#pragma once

#include "gate/blame.h"
#include "run/history/findings.h"
#include "run/history/timeline.h"

/* Two commits that have figures, opened. */
typedef struct {
    Arena *arena;
    const Timeline *timeline;
    size_t commits[2];
    StoredRun runs[2];
    Table sources[2]; /* the sources that have been read from git */
} CommitPair;

/* The event that a history follows. */
const Metric *metric_followed(Arena *arena, const Timeline *timeline, const Result *result, Error *error);
/* Returns a zeroed Shift if a side lacks the event. */
Shift shift_between(const Timeline *timeline, const Result *old, const Result *new);
bool commit_pair_open(Arena *arena, const Timeline *timeline, size_t old, size_t new, CommitPair *pair, Error *error);
/* Finds the lines that caused a shift. `old` and `new` are results of the pair's runs. `lines` is allocated in `arena`.
 * `doubt` gets any reason to distrust the step, or NULL. */
bool explain_shift(Arena *arena, CommitPair *pair, const Result *old, const Result *new, StepLines *lines,
                   const char **doubt, Error *error);
