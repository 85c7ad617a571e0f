/* Folds functions into their callers. The totals never change. */
#pragma once

#include "costs/costs.h"

typedef struct {
    bool (*matches)(const void *self, Name function);
    const void *self;
} NameFilter;

/* For the patterns of --hide. With none, `matches` is NULL. */
NameFilter filter_of_patterns(Arena *arena, Strings texts);

/* Replaces `costs` with a model without the matching functions, and without lines or stacks. Their cost
 * and their calls go to their callers: exactly where true stacks tell those apart, or else in proportion
 * to what each caller spent in them. */
void costs_hide(Costs *costs, NameFilter filter);
