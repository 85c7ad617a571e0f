#include "costs/metric.h"

#include <strings.h>

#include "base/spelling.h"

static bool weigh(const Events *events, const char *names, Count weight, Count *weights)
{
    Events wanted = events_from(names);
    for (size_t i = 0; i < wanted.count; i++) {
        int index = events_find(events, wanted.names[i]);
        if (index < 0)
            return false;
        weights[index] += weight;
    }
    return true;
}

Metrics metrics_for(Arena *arena, const Events *events)
{
    static const char accesses[] = "Ir Dr Dw", first_misses[] = "I1mr D1mr D1mw", last_misses[] = "ILmr DLmr DLmw";
    static const char *const rates[][4] = {
        {"I1-miss", "I1mr", "Ir", "share of instructions that missed the first-level cache"},
        {"D1-miss", "D1mr D1mw", "Dr Dw", "share of reads and writes that missed the first-level cache"},
        {"LL-miss", last_misses, accesses, "share of all accesses that missed the last-level cache"},
        {"branch-miss", "Bcm Bim", "Bc Bi", "share of branches that were mispredicted"},
    };
    Metrics metrics = {0};
    for (size_t i = 0; i < events->count; i++) {
        PUSH(arena, metrics,
             (Metric){events->names[i], .description = event_traits(events->names[i]).description,
                      .unit = event_unit(events->names[i])});
        metrics.items[i].weights[i] = 1;
    }
    /* 1 for a first-level hit, 5 for a last-level hit, 35 for memory. */
    Metric cycles = {"cycles", .description = "processor cycles, estimated from the cache misses"};
    if (events_find(events, cycles.name) < 0 && weigh(events, accesses, 1, cycles.weights) &&
        weigh(events, first_misses, 5 - 1, cycles.weights) && weigh(events, last_misses, 35 - 5, cycles.weights))
        PUSH(arena, metrics, cycles);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Metric rate = {rates[i][0], rates[i][3], .is_rate = true};
        if (weigh(events, rates[i][1], 1, rate.weights) && weigh(events, rates[i][2], 1, rate.divisors))
            PUSH(arena, metrics, rate);
    }
    return metrics;
}

const Metric *metric_find(Arena *arena, Metrics metrics, const char *name, Error *error)
{
    const Metric *found = NULL;
    Spelling spelling = {.wanted = name};
    Strings known = {0};
    EACH (metric, metrics) {
        if (equal(metric->name, name) || (!found && strcasecmp(metric->name, name) == 0))
            found = metric;
        spelling_offer(&spelling, metric->name);
        PUSH(arena, known, metric->name);
    }
    if (!found)
        error_set(error, STATUS_FAILED, "no event '%s' is measured here; there are: %s%s", name,
                  join(arena, known, ", "), spelling_hint(arena, &spelling));
    return found;
}

static Count weighed(const Count *weights, const Count *counts, size_t events)
{
    Count sum = 0;
    for (size_t i = 0; i < events; i++) {
        Count product;
        sum = count_sum(sum, __builtin_mul_overflow(weights[i], counts[i], &product) ? INT64_MAX : product);
    }
    return sum;
}

Count metric_count(const Metric *metric, const Count *counts, size_t events)
{
    return weighed(metric->weights, counts, events);
}

const char *metric_amount(Arena *arena, const Metric *metric, Count count)
{
    return event_amount(arena, metric->name, amount_text(arena, count, metric->unit));
}

double metric_value(const Metric *metric, const Count *counts, size_t events)
{
    double count = (double)metric_count(metric, counts, events);
    if (!metric->is_rate)
        return count;
    Count divisor = weighed(metric->divisors, counts, events);
    return divisor ? 100 * count / (double)divisor : 0;
}
