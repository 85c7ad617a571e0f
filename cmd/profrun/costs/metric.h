/* What a table can show and be sorted by: an event, or a figure derived from events. A count is a weighted sum of
 * events, and adds up; a rate is one such sum over another, and does not. */
#pragma once

#include "costs/costs.h"

typedef struct {
    const char *name, *description;
    Count weights[MAX_EVENTS];
    Count divisors[MAX_EVENTS]; /* of a rate */
    bool is_rate;
    Unit unit;
} Metric;
typedef VECTOR(Metric) Metrics;

/* The events, in order, and then what can be derived from them. */
Metrics metrics_for(Arena *arena, const Events *events);
/* In any letter case. */
const Metric *metric_find(Arena *arena, Metrics metrics, const char *name, Error *error);
/* Of a rate, this is what is counted above the line. */
Count metric_count(const Metric *metric, const Count *counts, size_t events);
/* "1,234 Ir", or "1.18 MiB peak". */
const char *metric_amount(Arena *arena, const Metric *metric, Count count);
/* A rate is in percent. */
double metric_value(const Metric *metric, const Count *counts, size_t events);
