#include "analysis/inlined_stacks.h"

#include <math.h>

#include "analysis/source.h"

/* A callee's tree is repeated for each copy that calls it, but not for less than this part of the total. */
enum { RESOLUTION = 20000 };

typedef struct {
    Name callee; /* NULL for the function's own cost */
    uint64_t owner;
} Spending;

typedef struct {
    const SourceFrame *frame; /* NULL for the real function */
    Count cost;
} Portion;

typedef struct {
    Spending key;
    Count cost;
    VECTOR(Portion) portions;
} Portions;

typedef struct {
    Arena *arena;
    Arena scratch;
    const Stacks *real;
    Stacks stacks;
    Table spendings, places;
    Count smallest;
} Expander;

static void add_portion(Expander *expander, const Site *site, const SourceFrame *frame, Name callee, Count cost)
{
    typedef struct {
        Spending spending;
        const SourceFrame *frame;
    } PlaceKey;
    typedef struct {
        PlaceKey key;
        size_t number;
    } Known;
    if (cost <= 0)
        return;
    if (!expander->places.row_size)
        expander->places = TABLE(PlaceKey, Known);
    PlaceKey key = {{callee, expander->real->owner_of[site->function]}, frame && frame->caller ? frame : NULL};
    Portions *all = table_put(&expander->scratch, &expander->spendings, &key.spending);
    Known *known = table_put(&expander->scratch, &expander->places, &key);
    if (!known->number) {
        PUSH(&expander->scratch, all->portions, (Portion){key.frame, 0});
        known->number = all->portions.count;
    }
    Portion *portion = AT(all->portions, known->number - 1);
    portion->cost = count_sum(portion->cost, cost);
    all->cost = count_sum(all->cost, cost);
}

static int compare_portions(const void *a, const void *b)
{
    return ORDER(((const Portion *)a)->cost, ((const Portion *)b)->cost);
}

static uint32_t frame_of_copy(Expander *expander, uint32_t host, const SourceFrame *frame)
{
    if (!frame || !frame->caller)
        return host;
    uint32_t parent = frame_of_copy(expander, host, frame->caller);
    Frame like = {frame->name, frame->file, .function = AT(expander->stacks.frames, host)->function, .copy = frame,
                  .is_inlined = true};
    return stacks_child(expander->arena, &expander->stacks, parent, &like);
}

static Count share_of(Count width, Count part, Count whole)
{
    return part >= whole ? width : (Count)fminl(roundl((long double)width * part / whole), width);
}

static void expand(Expander *expander, uint32_t real, uint32_t shown, Count width);

/* Divides the width of a real frame's child among the copies that call it; or, if `child` is 0, the frame's own cost.
 * The smallest portions come first, and the largest takes the remainder. */
static void divide(Expander *expander, uint32_t owner, uint32_t child, uint32_t shown, Count width)
{
    Name callee = child ? expander->real->frames.items[child].name : NULL;
    const Portions *all = shown ? table_get(&expander->spendings, &(Spending){callee, owner}) : NULL;
    size_t count = all ? all->portions.count : 1;
    Count left = width;
    for (size_t i = 0; i < count; i++) {
        Count part = i + 1 == count ? left : MIN(left, share_of(width, all->portions.items[i].cost, all->cost));
        if (part == 0 || (child && part < expander->smallest && i + 1 < count))
            continue;
        left -= part;
        uint32_t frame = frame_of_copy(expander, shown, all ? all->portions.items[i].frame : NULL);
        if (child)
            expand(expander, child,
                   stacks_child(expander->arena, &expander->stacks, frame, AT(expander->real->frames, child)), part);
        else
            expander->stacks.frames.items[frame].self += part;
    }
}

/* Shows `width` of a real frame's total. */
static void expand(Expander *expander, uint32_t real, uint32_t shown, Count width)
{
    const Frame *frames = expander->real->frames.items, *frame = &frames[real];
    Count passed = 0, given = 0;
    for (uint32_t child = frame->first_child; child; child = frames[child].next_sibling) {
        passed = count_sum(passed, frames[child].total);
        Count part = share_of(width, passed, frame->total) - given;
        given += part;
        divide(expander, frame->owner, child, shown, part);
    }
    divide(expander, frame->owner, 0, shown, width - given);
}

Stacks stacks_with_inlined(Arena *arena, const Stacks *real, const Costs *costs, const Metric *metric)
{
    Count total = real->frames.items[0].total;
    Expander expander = {arena, .real = real, .stacks = stacks_begin(arena), .spendings = TABLE(Spending, Portions),
                         .smallest = total / RESOLUTION};
    size_t events = costs->events.count;
    EACH_ROW (const Line, line, costs->lines)
        add_portion(&expander, &line->site, line->site.frame, NULL, metric_count(metric, line->self, events));
    EACH_ROW (const Call, call, costs->calls)
        add_portion(&expander, &call->key.site, calling_frame(costs, call),
                    costs_function(costs, call->key.callee)->key.name, metric_count(metric, call->inclusive, events));
    EACH_ROW (Portions, all, expander.spendings)
        SORT(all->portions, compare_portions);
    expand(&expander, 0, 0, total);
    expander.stacks.is_inferred = real->is_inferred;
    expander.stacks.lacks_calls = real->lacks_calls;
    stacks_finish(&expander.stacks);
    arena_release(&expander.scratch);
    return expander.stacks;
}
