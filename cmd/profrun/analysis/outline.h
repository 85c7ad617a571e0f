/* What is compared between builds: each function's self cost, calls and lines, under names that stay
 * the same from one build to the next. A baseline stores exactly this. */
#pragma once

#include "costs/metric.h"

typedef struct {
    Name file; /* its last part only */
    int64_t line;
    Count *self;
} OutlineLine;

typedef struct {
    Name name;
    Name file; /* its last part only */
    Count calls;
    Count *self;
    VECTOR(OutlineLine) lines; /* by file and line */
} OutlineFunction;

typedef struct {
    const char *name;
    Events events;
    Count totals[MAX_EVENTS];
    Count calls; /* or UNKNOWN_CALLS */
    bool failed; /* it measured nothing, and is not optional */
    bool inner_calls_are_bounds;
    bool is_inlining_unknown;
    Strings inlined;                   /* "f into g" */
    VECTOR(OutlineFunction) functions; /* by name and file */
} Outline;

/* Fills in the events, totals and functions. Functions without a symbol count as one for each object. */
void outline_costs(Arena *arena, const Costs *costs, Outline *outline);
void outline_sort(Outline *outline);

static inline bool outline_is_empty(const Outline *outline)
{
    return outline->functions.count == 0 && outline->totals[0] == 0;
}
