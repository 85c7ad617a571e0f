#include "gate/remarks.h"

#include "gate/noise.h"
#include "symbols/pattern.h"

typedef struct {
    const char *name;
    Count weight;
} Weighed;

static int compare_weights(const void *a_pointer, const void *b_pointer)
{
    const Weighed *a = a_pointer, *b = b_pointer;
    return a->weight != b->weight ? ORDER(b->weight, a->weight) : strcmp(a->name, b->name);
}

static Strings names_by_weight(Arena *arena, const Count *weights)
{
    VECTOR(Weighed) routines = {0};
    Strings names = {0};
    for (size_t i = ROUTINE_FREE; i < ROUTINE_KINDS; i++)
        if (weights[i])
            PUSH(arena, routines, (Weighed){routine_kinds[i].name, weights[i]});
    SORT(routines, compare_weights);
    EACH (routine, routines)
        PUSH(arena, names, routine->name);
    return names;
}

const char *describe_set_aside(Arena *arena, const RegionChange *regions, size_t count)
{
    Count weights[ROUTINE_KINDS] = {0}, total = 0, affected = 0;
    for (const RegionChange *region = regions; region < regions + count; region++) {
        Noise noise = region->set_aside ? noise_between(region->old, region->new) : (Noise){0};
        for (size_t i = 0; i < ROUTINE_KINDS; i++)
            weights[i] = count_sum(weights[i], llabs(noise.of[i]));
        total = count_sum(total, noise.total);
        affected += noise.total != 0;
    }
    Strings routines = names_by_weight(arena, weights), causes = {0};
    if (routines.count)
        PUSH(arena, causes,
             format(arena, "%s did the same work at a different cost, because of alignment or the heap's state",
                    join_some(arena, routines, 3)));
    if (weights[ROUTINE_BINDING])
        PUSH(arena, causes, "the loader's lazy binding is charged to whichever region calls a function first");
    return affected ? format(arena, "set aside: %s%s Ir in %s: %s", total < 0 ? "" : "+", with_commas(arena, total),
                             counted(arena, affected, "region"), join(arena, causes, "; "))
                    : NULL;
}

/* The rise in instructions, less the noise that is set aside. */
static Count rise_of(const Result *old, const Result *new)
{
    int before = events_find(&old->events, "Ir"), now = events_find(&new->events, "Ir");
    return before < 0 || now < 0 ? 0 : new->totals[now] - old->totals[before] - noise_between(old, new).total;
}

static bool is_all_in_collector(const Limit *limit, const Result *old, const Result *new)
{
    Count collecting =
        new->tally.routines.of[ROUTINE_COLLECTOR].instructions - old->tally.routines.of[ROUTINE_COLLECTOR].instructions;
    return limit_is_on(limit, "Ir") && old->tally.routines.are_known && collecting > 0 &&
           rise_of(old, new) - collecting <= collecting / 20;
}

static bool may_be_unknown_noise(const Limit *limit, const Result *old, const Result *new)
{
    Count in_routines = 0;
    for (size_t i = 0; i < ROUTINE_KINDS; i++)
        in_routines = count_sum(in_routines, i == ROUTINE_COLLECTOR ? 0 : new->tally.routines.of[i].instructions);
    return limit_is_on(limit, "Ir") && !old->tally.routines.are_known && rise_of(old, new) > 0 &&
           rise_of(old, new) < in_routines;
}

void explain_excess(Arena *arena, const Result *old, const Result *new, LimitResult *result)
{
    if (old && result->limit->relative && is_all_in_collector(result->limit, old, new)) {
        result->explanation =
            "the rise is all in Python's garbage collector, which any earlier allocation can move into "
            "a region; call gc.collect() or gc.disable() before it";
        KEEP_THOSE(result->culprits, culprit, culprit->is_edited);
    } else if (new->tally.clock_reader) {
        result->explanation =
            format(arena, "%s reads the clock, so the region's work may differ from run to run; --repeat shows that",
                   brief_name(arena, new->tally.clock_reader));
    } else if (old && result->limit->relative && may_be_unknown_noise(result->limit, old, new)) {
        result->explanation =
            "this may be libc's noise, which cannot be set aside unless this release's profgrind has measured "
            "both sides; save the baseline again";
    }
}
