#include "analysis/stacks.h"

#include <math.h>

enum { MAX_INFERRED_DEPTH = 200, INFERRED_RESOLUTION = 20000, MAX_EXTENSIONS = 1000 };

typedef struct {
    Name name, file, object;
    uint32_t parent, is_inlined;
} FrameKey;

typedef struct {
    Arena *arena;
    Arena scratch;
    const Summary *summary;
    const Metric *metric;
    Stacks stacks;
    /* True stacks, for each function of the costs: */
    uint32_t *frame_of, *sole_caller;
    Table root_names;
    /* Inferred stacks, for each item: */
    bool *on_path;
    uint32_t *function_of;
    Count smallest;
} Builder;

static const uint32_t NO_CALLER = UINT32_MAX, MANY_CALLERS = UINT32_MAX - 1;

static Count value_of(const Builder *builder, const Count *counts)
{
    return metric_count(builder->metric, counts, builder->summary->costs->events.count);
}

Stacks stacks_begin(Arena *arena)
{
    Stacks stacks = {.index = TABLE(FrameKey, FrameKey)};
    PUSH(arena, stacks.frames, (Frame){.name = intern("all"), .function = NO_ROW});
    return stacks;
}

uint32_t stacks_child(Arena *arena, Stacks *stacks, uint32_t parent, const Frame *like)
{
    FrameKey key = {like->name, like->file, like->object, parent, like->is_inlined};
    uint32_t frame = 1 + table_add(arena, &stacks->index, &key);
    uint32_t depth = stacks->frames.items[parent].depth + 1;
    if (frame == stacks->frames.count)
        PUSH(arena, stacks->frames,
             (Frame){like->name, like->file, like->object, parent, .depth = depth, .owner = frame,
                     .function = like->function, .copy = like->copy, .is_inlined = like->is_inlined});
    return frame;
}

static uint32_t child_of(Builder *builder, uint32_t parent, Name name)
{
    return stacks_child(builder->arena, &builder->stacks, parent, &(Frame){name, .function = NO_ROW});
}

static void add_self(Builder *builder, uint32_t frame, Count self)
{
    Frame *target = &builder->stacks.frames.items[frame];
    target->self = count_sum(target->self, self);
}

static uint32_t true_frame(Builder *builder, uint32_t function, int extensions);

/* A chain that is as long as chains can be may be cut. If one context alone calls it, that one knows more. */
static uint32_t frame_of_caller(Builder *builder, uint32_t function, int extensions)
{
    SCRATCH(arena);
    const Costs *costs = builder->summary->costs;
    Strings chain = split(&arena, costs_function(costs, function)->key.context, '\'');
    uint32_t frame = 0, caller = builder->sole_caller[function];
    if (chain.count > 0 && (int64_t)chain.count >= costs->stack_depth) {
        if (caller < costs->functions.count && extensions < MAX_EXTENSIONS &&
            equal(costs_function(costs, caller)->key.name, chain.items[0]))
            return true_frame(builder, caller, extensions + 1);
        if (!table_get(&builder->root_names, &(Name){intern(chain.items[chain.count - 1])}))
            frame = child_of(builder, 0, intern("(deeper than stacks)"));
    }
    for (size_t i = chain.count; i-- > 0;)
        frame = child_of(builder, frame, intern(chain.items[i]));
    return frame;
}

static uint32_t true_frame(Builder *builder, uint32_t function, int extensions)
{
    const FunctionKey *key = &costs_function(builder->summary->costs, function)->key;
    if (!builder->frame_of[function]) {
        uint32_t parent = key->context ? frame_of_caller(builder, function, extensions) : 0;
        builder->frame_of[function] = child_of(builder, parent, key->name);
    }
    return builder->frame_of[function];
}

static void build_true(Builder *builder)
{
    const Costs *costs = builder->summary->costs;
    uint32_t count = costs->functions.count;
    builder->stacks.owner_of = builder->frame_of = NEW(builder->arena, uint32_t, count);
    builder->sole_caller = NEW(&builder->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        builder->sole_caller[i] = NO_CALLER;
    builder->root_names = TABLE(Name, Name);
    EACH_ROW (const Call, call, costs->calls) {
        uint32_t caller = call->key.site.function, *known = &builder->sole_caller[call->key.callee];
        if (caller != call->key.callee)
            *known = *known == NO_CALLER || *known == caller ? caller : MANY_CALLERS;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!costs_function(costs, i)->key.context)
            table_add(&builder->scratch, &builder->root_names, &costs_function(costs, i)->key.name);
    for (uint32_t i = 0; i < count; i++) {
        const Count *self = costs_function(costs, i)->self;
        uint32_t frame = true_frame(builder, i, 0), *shown = &AT(builder->stacks.frames, frame)->function;
        /* Namesakes with the same callers share a frame, which stands for the most expensive. */
        if (*shown == NO_ROW || self[0] > costs_function(costs, *shown)->self[0])
            *shown = i;
        add_self(builder, frame, MAX(value_of(builder, self), 0));
    }
}

/* Shares `width` among the item and its callees, in the proportions that hold over all its calls. */
static void infer(Builder *builder, uint32_t parent, uint32_t index, bool is_inlined, Count width)
{
    const Item *item = &builder->summary->items.items[index];
    const Edge *edges = builder->summary->edges.items;
    Frame like = {item->name, item->file, item->object, .function = builder->function_of[index],
                  .is_inlined = is_inlined};
    uint32_t frame = stacks_child(builder->arena, &builder->stacks, parent, &like),
             end = item->first_edge + item->edge_count;
    builder->stacks.frames.items[frame].owner = index;
    builder->on_path[index] = true;
    long double whole = MAX(value_of(builder, item->self), 0);
    for (uint32_t i = item->first_edge; i < end; i++)
        whole += builder->on_path[edges[i].callee] ? 0 : MAX(value_of(builder, edges[i].inclusive), 0);
    Count left = width;
    for (uint32_t i = item->first_edge; i < end && whole > 0; i++) {
        if (builder->on_path[edges[i].callee] || builder->stacks.frames.items[frame].depth >= MAX_INFERRED_DEPTH)
            continue;
        Count share = (Count)fminl(roundl(width * (value_of(builder, edges[i].inclusive) / whole)), left);
        if (share < builder->smallest)
            continue;
        infer(builder, frame, edges[i].callee, edges[i].is_inlined, share);
        left -= share;
    }
    add_self(builder, frame, left);
    builder->on_path[index] = false;
}

/* A stack begins where an item has cost that no call from inside accounts for. */
static void build_inferred(Builder *builder)
{
    const Summary *summary = builder->summary;
    const Costs *costs = summary->costs;
    long double *uncalled = NEW(&builder->scratch, long double, summary->items.count), sum = 0, running = 0;
    builder->stacks.owner_of = summary->item_of;
    builder->on_path = NEW(&builder->scratch, bool, summary->items.count);
    builder->function_of = NEW(&builder->scratch, uint32_t, summary->items.count);
    for (uint32_t i = 0; i < costs->functions.count; i++)
        builder->function_of[summary->item_of[i]] = i;
    for (size_t i = 0; i < summary->items.count; i++)
        uncalled[i] = value_of(builder, summary->items.items[i].self);
    EACH_ROW (const Call, call, costs->calls) {
        uint32_t caller = summary->item_of[call->key.site.function];
        Count value = summary->items.items[caller].is_outside ? 0 : value_of(builder, call->inclusive);
        uncalled[caller] += value;
        uncalled[summary->item_of[call->key.callee]] -= value;
    }
    for (size_t i = 0; i < summary->items.count; i++)
        sum += fmaxl(uncalled[i], 0);
    Count total = value_of(builder, costs->totals), given = 0;
    builder->smallest = MAX(total / INFERRED_RESOLUTION, 1);
    for (uint32_t i = 0; i < summary->items.count && total > 0; i++) {
        if (uncalled[i] <= 0)
            continue;
        running += uncalled[i];
        Count width = (running >= sum ? total : llroundl(total * (running / sum))) - given;
        if (width > 0)
            infer(builder, 0, i, false, width);
        given += width;
    }
}

static int compare_frames(const void *a_pointer, const void *b_pointer)
{
    const Frame *a = *(Frame *const *)a_pointer, *b = *(Frame *const *)b_pointer;
    int order = a->total != b->total ? ORDER(a->total, b->total) : strcmp(b->name, a->name);
    return order ? order : ORDER(b, a);
}

void stacks_finish(Stacks *stacks)
{
    SCRATCH(scratch);
    Frame *frames = stacks->frames.items;
    VECTOR(Frame *) rising = {0};
    for (size_t i = stacks->frames.count; i-- > 1;) {
        frames[i].total = count_sum(frames[i].total, frames[i].self);
        frames[frames[i].parent].total = count_sum(frames[frames[i].parent].total, frames[i].total);
        if (frames[i].total)
            PUSH(&scratch, rising, &frames[i]);
    }
    SORT(rising, compare_frames);
    EACH (frame, rising) {
        (*frame)->next_sibling = frames[(*frame)->parent].first_child;
        frames[(*frame)->parent].first_child = (uint32_t)(*frame - frames);
    }
}

Stacks stacks_build(Arena *arena, const Summary *by_function, const Metric *metric)
{
    Builder builder = {.arena = arena, .summary = by_function, .metric = metric, .stacks = stacks_begin(arena)};
    builder.stacks.is_inferred = by_function->costs->stack_depth == 0;
    if (builder.stacks.is_inferred)
        build_inferred(&builder);
    else
        build_true(&builder);
    stacks_finish(&builder.stacks);
    arena_release(&builder.scratch);
    return builder.stacks;
}

uint32_t stacks_next(const Stacks *stacks, uint32_t frame, bool descend)
{
    const Frame *frames = stacks->frames.items;
    if (descend && frames[frame].first_child)
        return frames[frame].first_child;
    while (frame && !frames[frame].next_sibling)
        frame = frames[frame].parent;
    return frames[frame].next_sibling;
}
