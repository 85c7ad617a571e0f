#include "engines/callgrind/splitting/split.h"

#include <math.h>

#include "engines/callgrind/splitting/membership.h"
#include "engines/callgrind/splitting/subgraph.h"
#include "symbols/line_table.h"

/* One region's state during the second reading of the file. */
typedef struct {
    Subgraph subgraph; /* contexts in this struct are numbered as in this subgraph */
    Membership membership;
    Costs *costs;
    uint32_t *functions; /* for each context: its function in `costs`, plus 1 */
    Table inside_names;
    /* Shared cost is rounded as a running sum, so that the lines add up to the total. */
    long double owed[MAX_EVENTS];
    Count paid[MAX_EVENTS];
} Output;

/* Says that a region has some of a context's cost. */
typedef struct {
    uint32_t output, context;
} Use;

typedef struct {
    Arena arena;
    const Splitter *splitter;
    const ContextGraph *graph;
    SubgraphIndex index;
    VECTOR(Output) outputs;
    uint32_t *first_use; /* context N's are uses[first_use[N]] up to uses[first_use[N + 1]] */
    Use *uses;
    uint32_t next_context;
    size_t next_arc;
    Name object; /* of the last site */
    const Object *source;
    FrameIndex *frames;
} Copy;

#define EACH_USE(use, copy, context) \
    for (const Use *use = (copy)->uses + (copy)->first_use[context]; /* NOLINT(bugprone-macro-parentheses) */ \
         (use) < (copy)->uses + (copy)->first_use[(context) + 1]; (use)++)

static Name renamed_chain(const Splitter *splitter, const char *chain, int64_t length)
{
    SCRATCH(arena);
    Text text = {.arena = &arena};
    for (const char *end; *chain && length-- > 0; chain = *end ? end + 1 : end) {
        end = strchrnul(chain, '\'');
        text_add(&text, text.length ? "'" : "");
        text_add(&text, splitter->rename(intern_bytes(chain, (size_t)(end - chain))));
    }
    return text.length ? intern(text_string(&text)) : NULL;
}

/* A region's stacks begin at its entry, so a function is recursive only if it also appears between the entry and
 * here. */
static void add_function(const Copy *copy, const Use *use, const char *chain)
{
    Output *output = &copy->outputs.items[use->output];
    uint32_t index = use->context;
    const Context *context = &output->subgraph.graph->contexts.items[index];
    uint32_t distance = output->membership.selector->everything ? UINT32_MAX : output->membership.distance[index];
    FunctionKey key = {copy->splitter->rename(context->name),
                       context->file,
                       context->object,
                       renamed_chain(copy->splitter, chain, MIN(copy->splitter->kept_depth, distance)),
                       context->recursion && !context->is_loop,
                       NULL};
    if (distance <= context->chain_length)
        key.recursion = context->own_distance && context->own_distance <= distance;
    output->functions[index] = 1 + costs_add_function(output->costs, &key);
}

static bool begin(void *self, const Header *header, Error *error)
{
    (void)self, (void)header, (void)error;
    return true;
}

static uint32_t copy_context(void *self, const FunctionName *name)
{
    Copy *copy = self;
    const ContextGraph *graph = copy->graph;
    uint32_t index = copy->next_context++;
    EACH_USE(use, copy, index)
    if (graph->contexts.items[index].file)
        add_function(copy, use, name->context);
    EACH_OUT_ARC (arc, graph, index) {
        uint32_t callee = graph->arcs.items[*arc].callee;
        if (callee >= graph->first_fragment)
            EACH_USE(use, copy, callee)
        add_function(copy, use, name->context);
    }
    return index;
}

static uint32_t same_context(void *self, uint32_t name, Name file, Name object)
{
    (void)self, (void)file, (void)object;
    return name;
}

/* Converts a site to the form that the region's file has. The caller fills in the function. */
static Site in_source(Copy *copy, Site site)
{
    const ContextGraph *graph = copy->graph;
    LoadedObjects *loaded = copy->splitter->loaded;
    Name object = graph->contexts.items[site.function].object;
    if (object != copy->object) {
        copy->frames = loaded && graph->header.has_addresses ? loaded_frames(loaded, object) : NULL;
        copy->source = copy->frames ? loaded_object(loaded, object) : NULL;
    }
    copy->object = object;
    site.frame = copy->frames ? frame_index_find(copy->frames, site.address) : NULL;
    /* valgrind can give live code the lines of code that the linker dropped, so profrun looks the line up itself. */
    SourcePosition position = copy->source ? object_position_at(copy->source, site.address) : (SourcePosition){0};
    if (position.line) {
        site.file = position.file;
        site.line = position.line;
    }
    site.address = copy->splitter->drops_addresses ? 0 : site.address;
    return site;
}

static void copy_cost(void *self, const Site *site, const Count *cost)
{
    Copy *copy = self;
    uint32_t in_whole = context_at(copy->graph, site);
    EACH_USE(use, copy, in_whole)
    {
        Output *output = &copy->outputs.items[use->output];
        uint32_t context = use->context;
        if (!output->functions[context])
            continue;
        Site placed = in_source(copy, *site);
        placed.function = output->functions[context] - 1;
        if (!membership_is_shared(&output->membership, context)) {
            costs_add_self(output->costs, &placed, cost);
            continue;
        }
        Count share[MAX_EVENTS], any = 0;
        for (size_t event = 0; event < output->costs->events.count; event++) {
            output->owed[event] +=
                (long double)cost[event] * output->membership.weight[context] * output->membership.scale[event];
            share[event] = llroundl(output->owed[event]) - output->paid[event];
            output->paid[event] += share[event];
            any |= share[event];
        }
        if (any)
            costs_add_self(output->costs, &placed, share);
    }
}

/* The region's callers stay in its file, with no cost of their own, to show where it was entered. */
static uint32_t outside_caller(const Copy *copy, Output *output, uint32_t index)
{
    SCRATCH(arena);
    const Context *context = &output->subgraph.graph->contexts.items[index];
    Name name = copy->splitter->rename(context->name);
    if (table_get(&output->inside_names, &context->name))
        name = intern(format(&arena, "%s [outside the region]", name));
    return costs_add_function(output->costs, &(FunctionKey){name, context->file, context->object, NULL, 0, NULL});
}

static Count scaled(Count count, double factor)
{
    return factor == 1 ? count : llroundl((long double)count * factor);
}

static void copy_call(void *self, const CallKey *key, Count count, const Count *inclusive)
{
    Copy *copy = self;
    const Arc *in_whole = &copy->graph->arcs.items[copy->next_arc++];
    EACH_USE(use, copy, in_whole->callee)
    {
        Output *output = &copy->outputs.items[use->output];
        const Arc renumbered = subgraph_arc(&output->subgraph, in_whole), *arc = &renumbered;
        if (!output->functions[arc->callee] || arc->is_loop)
            continue;
        Share share = membership_share(&output->membership, arc);
        size_t events = output->costs->events.count;
        const double *kept = output->membership.kept;
        Count inside[MAX_EVENTS] = {0};
        for (size_t event = 0; event < events; event++)
            inside[event] = scaled(inclusive[event], share.after * (kept ? kept[arc->callee * events + event] : 1));
        if (share.after == 0 || (inside[0] == 0 && share.after < 1))
            continue;
        CallKey placed = {in_source(copy, key->site), copy->splitter->drops_addresses ? 0 : key->target_address,
                          .target_line = key->target_line};
        placed.site.function = share.before > 0 && output->functions[arc->caller]
                                   ? output->functions[arc->caller] - 1
                                   : outside_caller(copy, output, arc->caller);
        placed.callee = output->functions[arc->callee] - 1;
        costs_add_call(output->costs, &placed, scaled(count, share.after), inside);
    }
}

static void copy_jump(void *self, const Jump *jump)
{
    Copy *copy = self;
    uint32_t in_whole = context_at(copy->graph, &jump->key.site);
    EACH_USE(use, copy, in_whole)
    {
        Output *output = &copy->outputs.items[use->output];
        uint32_t context = use->context;
        double weight = output->membership.weight[context];
        Jump placed = {jump->key, scaled(jump->taken, weight), scaled(jump->executed, weight)};
        placed.key.site = in_source(copy, jump->key.site);
        placed.key.site.function = output->functions[context] - 1;
        if (output->functions[context] && placed.taken)
            costs_add_jump(output->costs, &placed);
    }
}

static void count_recursion(const ContextGraph *graph, SplitRequest *request)
{
    EACH (arc, graph->arcs) {
        const Context *callee = &graph->contexts.items[arc->callee];
        if (callee->recursion && callee->is_named && selector_roles(request->selector, callee->name, callee->object))
            request->tally.recursive_calls += arc->count;
    }
}

/* Every real call arrives at the function's first line. callgrind also takes a return on another stack for a call, and
 * that one arrives at a different line. */
static bool was_entered_midway(const Membership *membership)
{
    typedef struct {
        Name name, file, object;
    } Member;
    typedef struct {
        Member member;
        uint64_t line;
    } FirstLine;
    SCRATCH(arena);
    Table lines = TABLE(Member, FirstLine);
    EACH (arc, membership->graph->arcs) {
        const Context *callee = &membership->graph->contexts.items[arc->callee];
        if (arc->count == 0 || arc->target_line == 0 || !(membership->roles[arc->callee] & ROLE_MEMBER))
            continue;
        Share share = membership_share(membership, arc);
        if (share.before > 0 || share.after == 0)
            continue;
        FirstLine *first = table_put(&arena, &lines, &(Member){callee->name, callee->file, callee->object});
        if (first->line && first->line != arc->target_line)
            return true;
        first->line = arc->target_line;
    }
    return false;
}

/* An inlined copy has no calls to count. So the calls are taken from the same region without its copies, and the
 * difference between the two totals is the cost of the copies. */
static void count_real_calls(const Membership *with_copies, Tally *tally)
{
    SCRATCH(arena);
    Selector selector = *with_copies->selector;
    selector.member_set = 0;
    Tally real = {0};
    Membership without = membership_decide(&arena, with_copies->graph, &selector, &real);
    tally->calls = real.calls;
    tally->recursive_calls = real.recursive_calls;
    for (size_t event = 0; event < with_copies->graph->header.events.count; event++)
        tally->in_copies[event] = MAX(with_copies->total[event] - without.total[event], 0);
}

static void add_output(Copy *copy, SplitRequest *request, bool is_alone)
{
    Subgraph subgraph =
        is_alone ? (Subgraph){.graph = copy->graph} : subgraph_for(&copy->arena, &copy->index, request->selector);
    const ContextGraph *graph = subgraph.graph;
    Output output = {.subgraph = subgraph,
                     .membership = membership_decide(&copy->arena, graph, request->selector, &request->tally),
                     .costs = &request->tally.costs,
                     .inside_names = TABLE(Name, Name)};
    for (uint32_t i = 0; i < graph->contexts.count; i++)
        request->has_run |= output.membership.weight[i] > 0 && graph_self(graph, i)[0] > 0;
    if (request->kind == SPLIT_CALLS)
        return;
    if (request->selector->member_set)
        count_real_calls(&output.membership, &request->tally);
    request->tally.was_entered_midway = !request->selector->whole_object && was_entered_midway(&output.membership);
    costs_init(output.costs, &graph->header.events);
    output.costs->has_addresses = graph->header.has_addresses && !copy->splitter->drops_addresses;
    output.costs->marks_recursion = true;
    output.costs->stack_depth = copy->splitter->kept_depth;
    for (size_t i = 0; i < graph->contexts.count; i++)
        if (output.membership.weight[i] > 0)
            table_add(&copy->arena, &output.inside_names, &graph->contexts.items[i].name);
    if (output.inside_names.count == 0)
        return;
    output.functions = NEW(&copy->arena, uint32_t, graph->contexts.count);
    PUSH(&copy->arena, copy->outputs, output);
}

static void index_uses(Copy *copy)
{
    size_t count = copy->graph->contexts.count;
    /* A counting sort. Context N's count goes in first[N + 2], so that after the sums first[N + 1] is its start.
     * Filling in its uses then advances that to the start of context N + 1. */
    uint32_t *first = copy->first_use = NEW(&copy->arena, uint32_t, count + 2);
    EACH (output, copy->outputs)
        for (uint32_t i = 0; i < output->subgraph.graph->contexts.count; i++)
            first[subgraph_to_whole(&output->subgraph, i) + 2] += output->membership.weight[i] > 0;
    for (size_t i = 2; i < count + 2; i++)
        first[i] += first[i - 1];
    copy->uses = NEW(&copy->arena, Use, first[count + 1]);
    EACH (output, copy->outputs)
        for (uint32_t i = 0; i < output->subgraph.graph->contexts.count; i++)
            if (output->membership.weight[i] > 0)
                copy->uses[first[subgraph_to_whole(&output->subgraph, i) + 1]++] =
                    (Use){(uint32_t)(output - copy->outputs.items), i};
}

bool split_file(Splitter *splitter, const char *path, SplitRequest *requests, size_t count, Error *error)
{
    ContextGraph graph;
    Copy copy = {.splitter = splitter, .graph = &graph, .index.whole = &graph};
    bool ok = context_graph_read(&graph, splitter, path, error);
    for (size_t i = 0; ok && i < count; i++)
        if (requests[i].kind == SPLIT_RECURSION)
            count_recursion(&graph, &requests[i]);
        else
            add_output(&copy, &requests[i], count == 1);
    arena_release(&copy.index.arena);
    if (ok && copy.outputs.count) {
        index_uses(&copy);
        ok = read_callgrind(
            path, &(Sink){&copy, begin, copy_context, same_context, copy_cost, copy_call, copy_jump, true, true, NULL},
            error);
    }
    arena_release(&copy.arena);
    arena_release(&graph.arena);
    return ok;
}
