/* Chooses the commits that --step measures, by bisection. It begins with the two ends, and divides every range whose
 * ends differ by a step, or have different regions. Where an edited line explains a step, `git blame` gives a guess at
 * the commit, which is tried first. A range whose ends agree is not divided, so a rise and a fall that cancel are
 * missed. */
#pragma once

#include "run/history/timeline.h"

typedef struct {
    const Timeline *timeline;
    size_t *agrees_with;   /* for each commit: a later one from which it does not differ; or 0 */
    bool *is_guessed;      /* for each commit: it was guessed to be the one with a step */
    bool *is_past_guesses; /* for each commit: a guess in its range was wrong, so no more are made */
} StepSearch;

StepSearch search_begin(const Timeline *timeline);
/* Gives the commits to measure next, oldest first; none once the search is over. */
bool search_next(Arena *arena, StepSearch *search, Indexes *commits, Error *error);
