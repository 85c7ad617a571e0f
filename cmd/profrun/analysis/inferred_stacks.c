#include "analysis/inferred_stacks.h"

#include <math.h>

#include "analysis/cycles.h"

enum { MAX_DEPTH = 200, RESOLUTION = 20000 };

typedef struct {
    uint32_t callee;
    bool is_inlined;
    long double cost;
} Arc;

/* Each item has two nodes: one for its outermost calls, and the next for its recursive calls. */
typedef struct {
    long double self, called; /* `called` is the cost of the calls to it from inside the region */
    VECTOR(Arc) arcs;
    uint32_t function;
    uint32_t open_branch; /* its branch on the path that is being explored, plus 1 */
} Node;

/* One node, at the end of one path through a cycle. */
typedef struct {
    uint32_t node, parent, frame;
    bool is_inlined, is_returned_to;
    long double scale; /* the fraction of the node's costs that falls on this path */
} Branch;

/* A call that leads back to a branch above. */
typedef struct {
    uint32_t branch;
    long double cost;
} Return;

/* The paths through a cycle from one entry. A node that is in no cycle has a single branch. */
typedef struct {
    Arena arena;
    VECTOR(Branch) branches; /* parents first */
    VECTOR(Return) returns;
} Paths;

typedef struct {
    Arena *arena;
    Arena scratch;
    const Summary *summary;
    Stacks stacks;
    Node *nodes;
    const uint32_t *cycle_of; /* for each node */
    Count smallest;           /* a narrower frame stays in its parent's own cost */
} Builder;

static uint32_t node_of(const Summary *summary, uint32_t function)
{
    bool is_recursive = summary->trusts_marks && costs_function(summary->costs, function)->key.recursion;
    return 2 * summary->item_of[function] + is_recursive;
}

static void build_graph(Builder *builder, const Metric *metric)
{
    typedef struct {
        uint32_t caller, callee;
        uint64_t is_inlined;
    } ArcKey;
    typedef struct {
        ArcKey key;
        size_t number; /* among its caller's, from 1 */
    } KnownArc;
    const Summary *summary = builder->summary;
    const Costs *costs = summary->costs;
    Table known = TABLE(ArcKey, KnownArc);
    builder->nodes = NEW(&builder->scratch, Node, 2 * summary->items.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        Node *node = &builder->nodes[node_of(summary, i)];
        node->self += MAX(metric_count(metric, costs_function(costs, i)->self, costs->events.count), 0);
        node->function = i;
    }
    EACH_ROW (const Call, call, costs->calls) {
        ArcKey key = {node_of(summary, call->key.site.function), node_of(summary, call->key.callee),
                      is_inlined_copy(&costs_function(costs, call->key.callee)->key)};
        Count cost = metric_count(metric, call->inclusive, costs->events.count);
        if (cost <= 0 || key.caller == key.callee || AT(summary->items, key.caller / 2)->is_outside)
            continue;
        Node *caller = &builder->nodes[key.caller];
        KnownArc *arc = table_put(&builder->scratch, &known, &key);
        if (!arc->number) {
            PUSH(&builder->scratch, caller->arcs, (Arc){key.callee, key.is_inlined, 0});
            arc->number = caller->arcs.count;
        }
        AT(caller->arcs, arc->number - 1)->cost += cost;
        builder->nodes[key.callee].called += cost;
    }
}

static uint32_t nth_callee(const void *nodes, uint32_t caller, uint32_t nth)
{
    const Node *node = (const Node *)nodes + caller;
    return nth < node->arcs.count ? node->arcs.items[nth].callee : NO_ROW;
}

static long double inclusive_of(const Node *node)
{
    long double cost = node->self;
    EACH (arc, node->arcs)
        cost += arc->cost;
    return cost;
}

static bool stays_in_cycle(const Builder *builder, uint32_t caller, const Arc *arc)
{
    return builder->cycle_of[caller] == builder->cycle_of[arc->callee];
}

/* The cost of calls back to a branch is divided in the same proportions as the branch's width, so everything below the
 * branch grows by one factor. */
static void share_returns(Paths *paths, uint32_t branch, size_t first_return, long double width)
{
    long double returned = 0;
    for (size_t i = first_return; i < paths->returns.count; i++)
        returned += paths->returns.items[i].branch == branch ? paths->returns.items[i].cost : 0;
    long double factor = returned < width ? width / (width - returned) : 1;
    for (size_t i = first_return; i < paths->returns.count; i++)
        paths->returns.items[i].cost *= factor;
    for (size_t i = branch; i < paths->branches.count; i++)
        paths->branches.items[i].scale *= factor;
}

/* Follows the calls that stay in the cycle. Those that are too cheap to follow leave their width to the others. */
static void explore(Builder *builder, Paths *paths, Branch branch, long double width, uint32_t depth)
{
    Node *node = &builder->nodes[branch.node];
    uint32_t number = (uint32_t)paths->branches.count;
    size_t first_return = paths->returns.count;
    long double whole = inclusive_of(node), cheapest = depth < MAX_DEPTH ? builder->smallest * whole / width : INFINITY;
    EACH (arc, node->arcs)
        if (stays_in_cycle(builder, branch.node, arc) && !builder->nodes[arc->callee].open_branch &&
            arc->cost < cheapest)
            whole -= arc->cost;
    branch.scale = whole > 0 ? width / whole : 0;
    PUSH(&paths->arena, paths->branches, branch);
    node->open_branch = number + 1;
    EACH (arc, node->arcs) {
        uint32_t above = builder->nodes[arc->callee].open_branch;
        if (above) {
            PUSH(&paths->arena, paths->returns, (Return){above - 1, branch.scale * arc->cost});
            AT(paths->branches, above - 1)->is_returned_to = true;
        } else if (stays_in_cycle(builder, branch.node, arc) && arc->cost >= cheapest) {
            explore(builder, paths, (Branch){arc->callee, number, .is_inlined = arc->is_inlined},
                    branch.scale * arc->cost, depth + 1);
        }
    }
    node->open_branch = 0;
    if (AT(paths->branches, number)->is_returned_to)
        share_returns(paths, number, first_return, width);
}

/* Direct recursion is one frame. */
static uint32_t frame_of(Builder *builder, uint32_t parent, const Branch *branch)
{
    uint32_t index = branch->node / 2;
    if (parent && AT(builder->stacks.frames, parent)->owner == index)
        return parent;
    const Item *item = AT(builder->summary->items, index);
    Frame like = {item->name, item->file, item->object, .function = builder->nodes[branch->node].function,
                  .is_inlined = branch->is_inlined};
    uint32_t frame = stacks_child(builder->arena, &builder->stacks, parent, &like);
    AT(builder->stacks.frames, frame)->owner = index;
    return frame;
}

/* Rounds shares to whole counts, keeping their running sum as near as possible to the exact sum. */
typedef struct {
    long double exact;
    Count given, most;
} Rounding;

static Count next_share(Rounding *rounding, long double share)
{
    rounding->exact += share;
    Count count = MAX((Count)fminl(roundl(rounding->exact), rounding->most) - rounding->given, 0);
    rounding->given += count;
    return count;
}

static void add_frames(Builder *builder, uint32_t parent, const Arc *entry, Count width)
{
    Paths paths = {0};
    Rounding rounding = {.most = width};
    explore(builder, &paths, (Branch){entry->callee, NO_ROW, .is_inlined = entry->is_inlined}, width,
            AT(builder->stacks.frames, parent)->depth);
    EACH (branch, paths.branches) {
        const Node *node = &builder->nodes[branch->node];
        branch->frame =
            frame_of(builder, branch->parent == NO_ROW ? parent : AT(paths.branches, branch->parent)->frame, branch);
        stacks_add_self(&builder->stacks, branch->frame, next_share(&rounding, branch->scale * node->self));
        EACH (arc, node->arcs) {
            Count share =
                stays_in_cycle(builder, branch->node, arc) ? 0 : next_share(&rounding, branch->scale * arc->cost);
            if (share >= builder->smallest && AT(builder->stacks.frames, branch->frame)->depth < MAX_DEPTH)
                add_frames(builder, branch->frame, arc, share);
            else
                stacks_add_self(&builder->stacks, branch->frame, share);
        }
    }
    stacks_add_self(&builder->stacks, AT(paths.branches, 0)->frame, width - rounding.given);
    arena_release(&paths.arena);
}

/* A stack begins at each function that has more cost than its callers inside the region account for. */
static long double cost_as_root(const Node *node)
{
    return fmaxl(inclusive_of(node) - node->called, 0);
}

Stacks inferred_stacks(Arena *arena, const Summary *by_function, const Metric *metric)
{
    const Costs *costs = by_function->costs;
    size_t count = 2 * by_function->items.count;
    Count total = metric_count(metric, costs->totals, costs->events.count);
    Builder builder = {
        .arena = arena, .summary = by_function, .stacks = stacks_begin(arena), .smallest = MAX(total / RESOLUTION, 1)};
    builder.stacks.is_inferred = true;
    builder.stacks.owner_of = by_function->item_of;
    build_graph(&builder, metric);
    builder.cycle_of = find_cycles(&builder.scratch, (CallGraph){builder.nodes, count, nth_callee});
    long double all_roots = 0;
    for (uint32_t i = 0; i < count; i++)
        all_roots += cost_as_root(&builder.nodes[i]);
    Rounding rounding = {.most = total};
    for (uint32_t i = 0; i < count && total > 0 && all_roots > 0; i++) {
        Count width = next_share(&rounding, total * (cost_as_root(&builder.nodes[i]) / all_roots));
        if (width > 0)
            add_frames(&builder, 0, &(Arc){.callee = i}, width);
    }
    stacks_finish(&builder.stacks);
    arena_release(&builder.scratch);
    return builder.stacks;
}
