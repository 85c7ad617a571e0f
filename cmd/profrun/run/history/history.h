/* `profrun history`: builds and measures the commits of a range, each as --against does its base.
 *
 *   commits.h       lists them
 *   former_names.h  finds what the profile's functions are called in each
 *   timeline.h      holds what is known of each, loaded through kept.h
 *   search.h        chooses those that --step needs
 *   rounds.h        measures some, each in a commit_task.h
 *   footprint.h     tells which others have the same result
 *   sittings.h      checks that kept results are comparable with new ones
 *   trends.h        follows each region through the results
 *   steps.h         picks the steps and the drift, by shifts.h
 *   findings.h      is the outcome */
#pragma once

#include "run/history/findings.h"
#include "run/run_options.h"

typedef struct {
    const char *range;
    const char *event; /* NULL for the first */
    double step;       /* percent; negative to measure every commit */
} HistoryOptions;

/* It fails if no commit has any figures. */
bool history_run(Arena *arena, HistoryOptions asked, const Profile *profile, const RunOptions *options,
                 History *history, Error *error);
