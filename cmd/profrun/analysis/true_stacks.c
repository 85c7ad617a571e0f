#include "analysis/true_stacks.h"

#include "analysis/cycles.h"

typedef struct {
    Name name, context;
} StackKey;

/* A function with its nearest callers. Namesakes and direct recursion share one. */
typedef struct {
    StackKey key;
    VECTOR(uint32_t) callers; /* only where the context is as deep as `stacks`, and so may have been cut */
    uint32_t frame, depth;    /* `depth` counts the callers in the context */
} Stack;

typedef struct {
    Arena *arena;
    Arena scratch;
    const Costs *costs;
    Stacks tree;
    Table stacks;
    uint32_t *cycle_of; /* for each stack */
} Builder;

static Stack *stack_at(const Builder *builder, uint32_t row)
{
    return table_row(&builder->stacks, row);
}

static const Frame *frame_at(const Builder *builder, uint32_t frame)
{
    return AT(builder->tree.frames, frame);
}

static bool may_be_cut(const Builder *builder, const Stack *stack)
{
    return stack->depth >= builder->costs->stack_depth;
}

/* Returns the stack of each function. */
static uint32_t *collect_stacks(Builder *builder)
{
    const Costs *costs = builder->costs;
    uint32_t *stack_of = NEW(&builder->scratch, uint32_t, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const FunctionKey *key = &costs_function(costs, i)->key;
        stack_of[i] = table_add(&builder->scratch, &builder->stacks, &(StackKey){key->name, key->context});
        Stack *stack = stack_at(builder, stack_of[i]);
        stack->depth = 0;
        for (const char *next = key->context; next; next = strchr(next + 1, '\''))
            stack->depth++;
    }
    EACH_ROW (const Call, call, costs->calls) {
        uint32_t caller = stack_of[call->key.site.function];
        Stack *callee = stack_at(builder, stack_of[call->key.callee]);
        const char *rest =
            may_be_cut(builder, callee) ? after(callee->key.context, stack_at(builder, caller)->key.name) : NULL;
        if (rest && (!*rest || *rest == '\'') && caller != stack_of[call->key.callee])
            PUSH(&builder->scratch, callee->callers, caller);
    }
    return stack_of;
}

static uint32_t nth_caller(const void *self, uint32_t row, uint32_t nth)
{
    const Stack *stack = stack_at(self, row);
    return nth < stack->callers.count ? stack->callers.items[nth] : NO_ROW;
}

static uint32_t common_ancestor(const Builder *builder, uint32_t a, uint32_t b)
{
    while (a != b)
        if (frame_at(builder, a)->depth > frame_at(builder, b)->depth)
            a = frame_at(builder, a)->parent;
        else
            b = frame_at(builder, b)->parent;
    return a;
}

/* The deepest frame that is on every path to some stacks' outermost known caller. */
typedef struct {
    uint32_t frame; /* NO_ROW if the file has no call that leads to them */
    bool is_exact;  /* there is one path, and the frame is that caller's */
} Anchor;

static Anchor anchor_of(const Builder *builder, const uint32_t *rows, size_t count)
{
    Anchor anchor = {NO_ROW, .is_exact = count == 1};
    for (size_t i = 0; i < count; i++)
        EACH (caller, stack_at(builder, rows[i])->callers) {
            if (builder->cycle_of[*caller] == builder->cycle_of[rows[i]])
                continue;
            uint32_t frame = stack_at(builder, *caller)->frame;
            for (uint32_t steps = stack_at(builder, rows[i])->depth; steps > 1; steps--)
                frame = frame_at(builder, frame)->parent;
            anchor.is_exact &= anchor.frame == NO_ROW || anchor.frame == frame;
            anchor.frame = anchor.frame == NO_ROW ? frame : common_ancestor(builder, anchor.frame, frame);
        }
    return anchor;
}

static uint32_t child_of(Builder *builder, uint32_t parent, const char *name)
{
    return stacks_child(builder->arena, &builder->tree, parent, &(Frame){intern(name), .function = NO_ROW});
}

static void place_stack(Builder *builder, Stack *stack, Anchor anchor)
{
    static const char left_out[] = "(calls left out by `stacks`)";
    SCRATCH(arena);
    Strings callers = stack->key.context ? split(&arena, stack->key.context, '\'') : (Strings){0};
    uint32_t frame = anchor.frame == NO_ROW ? 0 : anchor.frame;
    bool lacks_calls = anchor.frame != NO_ROW && !anchor.is_exact;
    if (may_be_cut(builder, stack) && anchor.frame == NO_ROW)
        lacks_calls = !table_get(&builder->stacks, &(StackKey){intern(*AT(callers, callers.count - 1)), NULL});
    if (frame && equal(frame_at(builder, frame)->name, *AT(callers, callers.count - 1)))
        callers.count--;
    if (lacks_calls && !equal(frame_at(builder, frame)->name, left_out))
        frame = child_of(builder, frame, left_out);
    builder->tree.lacks_calls |= lacks_calls;
    while (callers.count)
        frame = child_of(builder, frame, callers.items[--callers.count]);
    stack->frame = child_of(builder, frame, stack->key.name);
}

/* A stack is placed after those that call it. Stacks that call one another are placed together. */
static void place_stacks(Builder *builder)
{
    uint32_t count = builder->stacks.count;
    builder->cycle_of = find_cycles(&builder->scratch, (CallGraph){builder, count, nth_caller});
    typedef VECTOR(uint32_t) Rows;
    Rows *cycles = NEW(&builder->scratch, Rows, count);
    for (uint32_t row = 0; row < count; row++)
        PUSH(&builder->scratch, cycles[builder->cycle_of[row]], row);
    for (uint32_t i = 0; i < count; i++) {
        Anchor anchor = anchor_of(builder, cycles[i].items, cycles[i].count);
        EACH (row, cycles[i])
            place_stack(builder, stack_at(builder, *row), anchor);
    }
}

Stacks true_stacks(Arena *arena, const Costs *costs, const Metric *metric)
{
    Builder builder = {.arena = arena, .costs = costs, .tree = stacks_begin(arena), .stacks = TABLE(StackKey, Stack)};
    const uint32_t *stack_of = collect_stacks(&builder);
    uint32_t *frame_of = NEW(arena, uint32_t, costs->functions.count);
    place_stacks(&builder);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const Count *self = costs_function(costs, i)->self;
        frame_of[i] = stack_at(&builder, stack_of[i])->frame;
        /* Namesakes with the same callers share a frame, which stands for the most expensive. */
        uint32_t *shown = &AT(builder.tree.frames, frame_of[i])->function;
        if (*shown == NO_ROW || self[0] > costs_function(costs, *shown)->self[0])
            *shown = i;
        stacks_add_self(&builder.tree, frame_of[i], MAX(metric_count(metric, self, costs->events.count), 0));
    }
    builder.tree.owner_of = frame_of;
    stacks_finish(&builder.tree);
    arena_release(&builder.scratch);
    return builder.tree;
}
