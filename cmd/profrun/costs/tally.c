#include "costs/tally.h"

static void add_figures(Tally *into, const Tally *from)
{
    bool knows_calls = into->calls != UNKNOWN_CALLS && from->calls != UNKNOWN_CALLS;
    into->calls = knows_calls ? count_sum(into->calls, from->calls) : UNKNOWN_CALLS;
    into->recursive_calls = count_sum(into->recursive_calls, from->recursive_calls);
    into->estimated = count_sum(into->estimated, from->estimated);
    into->elsewhere.on_threads = count_sum(into->elsewhere.on_threads, from->elsewhere.on_threads);
    into->elsewhere.in_programs = count_sum(into->elsewhere.in_programs, from->elsewhere.in_programs);
    into->elsewhere.doubtful = count_sum(into->elsewhere.doubtful, from->elsewhere.doubtful);
    into->elsewhere.spun = count_sum(into->elsewhere.spun, from->elsewhere.spun);
    routines_add(&into->routines, &from->routines);
    into->clock_reader = into->clock_reader ? into->clock_reader : from->clock_reader;
    counts_add(into->in_copies, from->in_copies, MAX_EVENTS);
    into->is_upper_bound |= from->is_upper_bound;
    into->starts_program |= from->starts_program;
    into->ran_uncalled |= from->ran_uncalled;
    into->was_entered_midway |= from->was_entered_midway;
}

bool tally_add(Tally *into, const Tally *from, Error *error)
{
    add_figures(into, from);
    return costs_merge(&into->costs, &from->costs, error);
}

bool tally_move(Tally *into, Tally *from, Error *error)
{
    if (into->costs.functions.count == 0 && from->costs.events.count > 0) {
        costs_release(&into->costs);
        into->costs = from->costs;
        from->costs = (Costs){0};
    }
    bool ok = tally_add(into, from, error);
    tally_release(from);
    return ok;
}

bool tally_join_process(Tally *into, Tally *from, Error *error)
{
    const Events *events = &from->costs.events;
    for (size_t i = 0; events_equal(&into->costs.events, events) && i < events->count; i++) {
        if (!event_traits(events->names[i]).is_peak)
            continue;
        Tally *lower = from->costs.totals[i] > into->costs.totals[i] ? into : from;
        costs_zero_event(&lower->costs, i);
        lower->in_copies[i] = 0;
    }
    bool ok = tally_add(into, from, error);
    tally_release(from);
    return ok;
}

void tally_release(Tally *tally)
{
    costs_release(&tally->costs);
    *tally = (Tally){0};
}
