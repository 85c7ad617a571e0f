/* A metric is what a table can show and be sorted by: an event, or a figure derived from events. A count is a weighted
 * sum of events, and can be added up. A rate is one such sum divided by another, and cannot. */
#pragma once

#include "costs/costs.h"

typedef struct {
    const char *name, *description;
    Count weights[MAX_EVENTS];
    Count divisors[MAX_EVENTS]; /* the weights of a rate's denominator */
    bool is_rate;
    Unit unit;
} Metric;
typedef VECTOR(Metric) Metrics;

/* The events, in order, and then what can be derived from them. */
Metrics metrics_for(Arena *arena, const Events *events);
/* Finds a metric by its name, in any letter case. */
const Metric *metric_find(Arena *arena, Metrics metrics, const char *name, Error *error);
/* For a rate, this is the numerator. */
Count metric_count(const Metric *metric, const Count *counts, size_t events);
/* "1,234 Ir", or "1.18 MiB peak". */
const char *metric_amount(Arena *arena, const Metric *metric, Count count);
/* A rate is in percent. */
double metric_value(const Metric *metric, const Count *counts, size_t events);
