#include "render/view.h"

#include <math.h>

#include "analysis/hide.h"
#include "symbols/demangle.h"

const char inferred_stacks_note[] =
    "stacks are inferred from calls between functions; set `stacks` in the profile for true ones";

typedef VECTOR(Pattern) Patterns;

/* Other tools' names, such as {main} or A->b, are plain text. A C++ name's types count only if the pattern has some. */
static bool is_hidden(const void *self, Name function)
{
    bool has_types = strpbrk(function + (*function != '\0'), "<(") != NULL;
    EACH (pattern, *(const Patterns *)self) {
        const char *plain = has_types ? without_return_type(function) : function;
        if (pattern_match_name(pattern, function) ||
            ((!has_types || strpbrk(pattern->text, "<(")) && glob_match(pattern->text, plain)))
            return true;
    }
    return false;
}

bool view_open(Arena *arena, const StoredRun *run, RegionRecord *region, ViewOptions options, View *view, Error *error)
{
    *view = (View){.region = region};
    Patterns hidden = {0};
    EACH (text, options.hidden)
        PUSH(arena, hidden, pattern_compile(arena, *text));
    if (!stored_run_load(run, region, options.keep | (hidden.count ? KEEP_STACKS : 0), &view->costs, error))
        return false;
    if (hidden.count)
        costs_hide(&view->costs, (NameFilter){is_hidden, &hidden});
    view->summary = summarise(arena, &view->costs, options.grouping);
    view->metrics = metrics_for(arena, &view->costs.events);
    view->metric = options.event ? metric_find(arena, view->metrics, options.event, error) : view->metrics.items;
    return view->metric &&
           (!view->metric->is_rate ||
            FAIL(error, "'%s' is a rate, which does not add up; `report --sort` takes it", view->metric->name));
}

void view_release(View *view)
{
    costs_release(&view->costs);
}

bool *view_matches(Arena *arena, const View *view, const Pattern *pattern, size_t *count)
{
    size_t items = view->summary.items.count;
    Match best = MATCH_PAST_INLINE_NAMESPACE, *matches = NEW(arena, Match, items);
    for (size_t i = 0; i < items; i++) {
        matches[i] = pattern_match_name(pattern, view->summary.items.items[i].name);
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

const char *with_calls(Arena *arena, const RegionRecord *region, const char *totals)
{
    return region->calls == UNKNOWN_CALLS ? totals
                                          : format(arena, "%s, %s", counted(arena, region->calls, "call"), totals);
}

const char *view_title(Arena *arena, const View *view)
{
    const char *total = with_commas(arena, view_count(view, view->costs.totals));
    return format(arena, "%s: %s %s", view->region->name, with_calls(arena, view->region, total), view->metric->name);
}

Strings region_caveats(Arena *arena, const RegionRecord *region)
{
    Strings caveats = {0};
    if (region->why_empty)
        PUSH(arena, caveats, format(arena, "measured nothing: %s", region->why_empty));
    if (region->accuracy)
        PUSH(arena, caveats, region->accuracy);
    if (region->is_upper_bound)
        PUSH(arena, caveats, "the total is only an upper bound");
    if (region->inner_calls_are_bounds)
        PUSH(arena, caveats,
             "the call counts of its functions are upper bounds: they may include calls from outside the region");
    if (region->estimated)
        PUSH(arena, caveats,
             format(arena, "%s of its cost is shared out among functions by proportion",
                    with_commas(arena, region->estimated)));
    return caveats;
}

double *view_frame_changes(Arena *arena, const View *view, const Stacks *stacks)
{
    typedef struct {
        Name name;
        double delta;
    } Known;
    if (!view->change)
        return NULL;
    Table deltas = TABLE(Name, Known);
    double largest = 1, *changes = NEW(arena, double, stacks->frames.count);
    EACH (function, view->change->functions)
        ((Known *)table_put(arena, &deltas, &function->name))->delta += (double)change_delta(function->self);
    EACH_ROW (const Known, known, deltas)
        largest = fmax(largest, fabs(known->delta));
    for (size_t i = 1; i < stacks->frames.count; i++) {
        SCRATCH(scratch);
        const Known *known = table_get(&deltas, &(Name){intern(stable_name(&scratch, stacks->frames.items[i].name))});
        changes[i] = known ? known->delta / largest : 0;
    }
    return changes;
}
