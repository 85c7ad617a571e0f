/* Chooses the commits that --step measures. It begins with the two ends, and divides every stretch whose ends differ by
 * a step, or in their regions. Where an edited line explains a step, git says which commit edited it, and that one is
 * tried first. A stretch whose ends agree is left, so a rise and a fall that cancel are missed. */
#pragma once

#include "run/history/timeline.h"

typedef struct {
    const Timeline *timeline;
    size_t *agrees_with;   /* for each commit: a later one from which it does not differ; or 0 */
    bool *is_guessed;      /* for each commit: it was measured as one that should hold a step */
    bool *is_past_guesses; /* for each commit: a guess about its stretch has failed */
} StepSearch;

StepSearch search_begin(const Timeline *timeline);
/* The commits to measure next, rising; none at the end. */
bool search_next(Arena *arena, StepSearch *search, Indexes *commits, Error *error);
