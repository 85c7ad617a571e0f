#include "render/view.h"

#include <math.h>

#include "symbols/demangle.h"

const char inferred_stacks_note[] =
    "stacks are inferred from calls between functions; set `stacks` in the profile for true ones";

const char *view_title(Arena *arena, const View *view)
{
    Count calls = run_region_calls(view->region);
    return format(arena, "%s: %s%s%s %s", view->region->name, calls >= 0 ? counted(arena, calls, "call") : "",
                  calls >= 0 ? ", " : "", with_commas(arena, view_count(view, view->costs.totals)), view->metric->name);
}

Strings region_caveats(Arena *arena, const json_t *record)
{
    Strings caveats = {0};
    Count estimated = 0;
    if (json_object_get(record, "empty"))
        PUSH(arena, caveats, format(arena, "measured nothing: %s", json_member_text(record, "empty", "")));
    if (json_object_get(record, "accuracy"))
        PUSH(arena, caveats, json_member_text(record, "accuracy", ""));
    if (json_object_get(record, "upper_bound"))
        PUSH(arena, caveats, "the total is only an upper bound");
    if (json_object_get(record, "inner_calls"))
        PUSH(arena, caveats,
             "the call counts of its functions are upper bounds: they may include calls from outside the region");
    if (json_to_count(json_object_get(record, "estimated"), &estimated) && estimated)
        PUSH(
            arena, caveats,
            format(arena, "%s of its cost is shared out among functions by proportion", with_commas(arena, estimated)));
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
