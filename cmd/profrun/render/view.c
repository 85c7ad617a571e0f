#include "render/view.h"

#include "analysis/hide.h"
#include "analysis/inferred_stacks.h"
#include "analysis/inlined_stacks.h"
#include "analysis/source.h"
#include "analysis/true_stacks.h"

const char inferred_stacks_note[] =
    "stacks are inferred from calls between functions; set `stacks` in the profile for true ones";

bool view_open(Arena *arena, const StoredRun *run, Result *region, ViewOptions options, View *view, Error *error)
{
    *view = (View){.region = region};
    NameFilter hidden = filter_of_patterns(arena, options.hidden);
    bool wants_source = options.grouping == BY_SOURCE || options.shows_inlined,
         wants_own = options.grouping == BY_OWN || options.wants_own_lines;
    unsigned keep = options.keep | (hidden.matches ? KEEP_STACKS : 0) | (wants_source || wants_own ? KEEP_LINES : 0);
    if (!stored_run_load(run, region, keep, &view->costs, error))
        return false;
    if (options.grouping == BY_OWN || (wants_own && view->costs.has_frames))
        view->own = own_lines_of(arena, &view->costs, result_own_options(region, &run->record.own_code, hidden));
    view->relations = &view->summary;
    if (wants_source && view->costs.has_inlined_code) {
        costs_by_source(&view->costs, &view->source);
        if (hidden.matches)
            costs_hide(&view->source, hidden);
        view->source_summary = summarise(arena, &view->source, BY_FUNCTION);
        if (region->tally.in_copies[0] > 0)
            summary_put_hosts_outside(&view->source_summary);
        view->relations = &view->source_summary;
    }
    if (hidden.matches)
        costs_hide(&view->costs, hidden);
    view->summary = summarise(arena, &view->costs, options.grouping < BY_SOURCE ? options.grouping : BY_FUNCTION);
    view->metrics = metrics_for(arena, &view->costs.events);
    view->metric = options.event ? metric_find(arena, view->metrics, options.event, error) : view->metrics.items;
    return view->metric &&
           (!view->metric->is_rate ||
            FAIL(error,
                 "'%s' is a rate, which does not add up; choose an event, or sort by the rate with `report --sort`",
                 view->metric->name));
}

void view_release(View *view)
{
    costs_release(&view->costs);
    costs_release(&view->source);
}

/* Hiding leaves no lines, so stacks are then inferred from the source's functions themselves. */
const Costs *view_costs_of_stacks(const View *view, const Summary *rows)
{
    return view->source.skips_lines ? rows->costs : &view->costs;
}

static Stacks stacks_of(Arena *arena, const Summary *rows, const Metric *metric)
{
    return rows->costs->stack_depth ? true_stacks(arena, rows->costs, metric) : inferred_stacks(arena, rows, metric);
}

Stacks view_stacks_of(Arena *arena, const View *view, const Summary *rows, const Metric *metric)
{
    if (rows->costs == view_costs_of_stacks(view, rows))
        return stacks_of(arena, rows, metric);
    Stacks real = stacks_of(arena, &view->summary, metric);
    return stacks_with_inlined(arena, &real, &view->costs, metric);
}

Stacks view_stacks(Arena *arena, const View *view)
{
    return view_stacks_of(arena, view, view->relations, view->metric);
}

const char *marked_item_name(Arena *arena, const Item *item)
{
    return item->is_real && item->has_copies ? format(arena, "%s [also inlined]", item->name)
                                             : marked_name(arena, item->name, item->has_copies);
}

const char *marked_name(Arena *arena, const char *name, bool is_inlined)
{
    return is_inlined ? format(arena, "%s [inlined]", name) : name;
}

bool *summary_matches(Arena *arena, const Summary *summary, const Pattern *pattern, size_t *count)
{
    size_t items = summary->items.count;
    Match best = MATCH_PAST_INLINE_NAMESPACE, *matches = NEW(arena, Match, items);
    for (size_t i = 0; i < items; i++) {
        matches[i] = pattern_match_name(pattern, summary->items.items[i].name);
        best = MAX(best, matches[i]);
    }
    bool *chosen = NEW(arena, bool, items);
    *count = 0;
    for (size_t i = 0; i < items; i++)
        if (matches[i] == best) {
            chosen[i] = true;
            ++*count;
        }
    return chosen;
}

const char *with_calls(Arena *arena, const Result *region, const char *totals)
{
    totals = result_is_traced(region) ? format(arena, "%s traced", totals) : totals;
    return region->tally.calls == UNKNOWN_CALLS || result_has_only_copies(region) ||
                   leading_traits(&region->events).is_sparse
               ? totals
               : format(arena, "%s, %s", counted(arena, region->tally.calls, "call"), totals);
}

const char *total_text(Arena *arena, const char *event, Count total)
{
    Unit unit = event_unit(event);
    bool is_exact = unit == UNIT_BYTES && equal(event, unit_name(unit));
    return event_amount(arena, event, (is_exact ? exact_amount_text : amount_text)(arena, total, unit));
}

const char *view_title(Arena *arena, const View *view)
{
    const char *total = total_text(arena, view->metric->name, view_count(view, view->costs.totals));
    return format(arena, "%s: %s", view->region->name, with_calls(arena, view->region, total));
}

const char *describe_copies(Arena *arena, const Result *region)
{
    if (region->tally.in_copies[0] == 0 || leading_traits(&region->events).is_sparse)
        return NULL;
    if (region->tally.calls == 0 && region->tally.in_copies[0] == region->totals[0])
        return "all of it is in inlined copies, which have no calls to count";
    return format(arena, "%s %s (%.1f%%) is in inlined copies, and the rest in its %s",
                  with_commas(arena, region->tally.in_copies[0]), region->events.names[0],
                  percent_of((double)region->tally.in_copies[0], (double)region->totals[0]),
                  counted(arena, region->tally.calls, "real call"));
}

const char *describe_elsewhere(Arena *arena, const Result *region)
{
    const Count shares[] = {region->tally.elsewhere.on_threads, region->tally.elsewhere.in_programs};
    static const char *const places[] = {"on other threads", "in programs that it started"};
    int event = events_find(&region->events, "Ir");
    Strings parts = {0};
    for (size_t i = 0; event >= 0 && i < COUNT_OF(shares); i++)
        if (shares[i])
            PUSH(arena, parts,
                 format(arena, "%s Ir (%.1f%%) ran %s", with_commas(arena, shares[i]),
                        percent_of((double)shares[i], (double)region->totals[event]), places[i]));
    return parts.count ? join(arena, parts, ", and ") : NULL;
}

const char *describe_interval(Arena *arena, const Result *region)
{
    Interval time = region->repeat.interval;
    if (!time.runs)
        return NULL;
    return format(arena, "this is the median of %s; its interval is %s to %s%s", counted(arena, time.runs, "run"),
                  amount_text(arena, time.low, UNIT_NANOSECONDS), amount_text(arena, time.high, UNIT_NANOSECONDS),
                  time.runs < ENOUGH_RUNS ? format(arena, ", which is unreliable with fewer than %d runs", ENOUGH_RUNS)
                                          : "");
}

Strings region_caveats(Arena *arena, const Result *region)
{
    Strings caveats = {0};
    if (region->why_empty)
        PUSH(arena, caveats, format(arena, "measured nothing: %s", region->why_empty));
    if (region->accuracy)
        PUSH(arena, caveats, region->accuracy);
    if (result_is_traced(region))
        PUSH(arena, caveats, "this is " TRACED_TIME);
    if (describe_interval(arena, region))
        PUSH(arena, caveats, describe_interval(arena, region));
    if (region->tally.is_upper_bound)
        PUSH(arena, caveats, "the total is only an upper bound");
    if (region->inner_calls_are_bounds)
        PUSH(arena, caveats,
             "the call counts of its functions are upper bounds: they may include calls from outside the region");
    if (region->tally.estimated)
        PUSH(arena, caveats,
             format(arena, "%s of its cost is shared out among functions by proportion",
                    with_commas(arena, region->tally.estimated)));
    return caveats;
}
