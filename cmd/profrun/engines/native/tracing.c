#include "engines/native/tracing.h"

#include "engines/advice.h"
#include "engines/native/overhead.h"
#include "symbols/demangle.h"
#include "symbols/line_table.h"

enum { DEFAULT_STACKS = 32 };

bool tracing_open(Tracing *tracing, Execution *execution, ProfrunDriver driver, Count call_overhead, Error *error)
{
    const Job *job = execution->job;
    *tracing = (Tracing){.job = job, .call_overhead = call_overhead};
    tracing_add_function(tracing, (TracedFunction){0});
    bool uses_markers = markers_are_regions(job);
    for (size_t i = 0; i < job->targets->regions.count && !uses_markers; i++) {
        const Target *target = &job->targets->regions.items[i];
        tracing->start.regions.armed |= (uint64_t)(target->within.count == 0) << i;
        tracing->start.regions.inside |= (uint64_t)(target->kind == REGION_PROGRAM) << i;
    }
    return markers_open(execution, uses_markers ? driver : PROFRUN_DRIVES_NOTHING, &tracing->markers, error);
}

static uint64_t is_among(Entries entries, TracedFunction function)
{
    return entries_hold(entries, &(Entry){.object = function.object, .address = function.address});
}

uint32_t tracing_add_function(Tracing *tracing, TracedFunction function)
{
    Roles roles = {0};
    for (size_t i = 0; i < tracing->job->targets->regions.count; i++) {
        const Target *target = &tracing->job->targets->regions.items[i];
        roles.member |=
            (target->whole_object ? function.object == target->object : is_among(target->functions, function)) << i;
        roles.within |= is_among(target->within, function) << i;
        roles.exclude |= is_among(target->exclude, function) << i;
    }
    PUSH(tracing->job->arena, tracing->functions, function);
    PUSH(tracing->job->arena, tracing->roles, roles);
    return (uint32_t)tracing->functions.count - 1;
}

void tracing_add_regions(Tracing *tracing, const Plan *plan, Measurement *measurement)
{
    const Job *job = tracing->job;
    if (markers_are_regions(job)) {
        MarkerRegions regions = markers_regions(job, &tracing->markers, measurement);
        EACH (marked, regions)
            PUSH(job->arena, measurement->regions, marked->region);
    } else {
        EACH (target, job->targets->regions)
            PUSH(job->arena, measurement->regions,
                 (Result){.name = target->region->name.text,
                          .optional = target->region->optional == YES,
                          .tally.calls = target->kind == REGION_PROGRAM});
    }
    EACH (region, measurement->regions) {
        costs_init(&region->tally.costs, &plan->events);
        region->tally.costs.marks_recursion = true;
        region->tally.costs.stack_depth = job->profile->stacks >= 0 ? job->profile->stacks : DEFAULT_STACKS;
    }
}

typedef struct {
    FunctionKey key;
    uint32_t line;
} Described;

typedef struct {
    Arena arena;
    const Tracing *tracing;
    Described *described; /* for each function, once it is needed */
    const TraceTree *tree;
    uint64_t bit;
    bool is_marker;
    Count inner_calls; /* of the region being converted */
} Converter;

static const Described *describe(Converter *converter, uint32_t index)
{
    Described *described = &converter->described[index];
    TracedFunction function = converter->tracing->functions.items[index];
    if (described->key.name)
        return described;
    const char *symbol = function.symbol ? function.symbol
                         : index         ? address_name(&converter->arena, function.address)
                                         : "(outside traced functions)";
    SourcePosition position =
        function.object ? object_position_at(function.object, function.address) : (SourcePosition){intern("???"), 0};
    described->line = position.line;
    described->key = (FunctionKey){demangled_name(intern(symbol)),
                                   position.file,
                                   intern(function.object ? function.object->path : "???"),
                                   NULL,
                                   0,
                                   NULL};
    return described;
}

static bool is_inside(const Converter *converter, uint32_t node)
{
    const TraceState *state = &converter->tree->nodes[node].state;
    return (converter->is_marker ? state->markers : membership_regions(state->regions)) & converter->bit;
}

static Site site_of(Converter *converter, Costs *costs, uint32_t node)
{
    SCRATCH(arena);
    const TraceNode *nodes = converter->tree->nodes;
    const Described *described = describe(converter, nodes[node].function);
    FunctionKey key = described->key;
    Strings chain = {0};
    for (uint32_t up = nodes[node].parent; is_inside(converter, node) && up && is_inside(converter, up);
         up = nodes[up].parent) {
        key.recursion |= nodes[up].function == nodes[node].function;
        if ((int64_t)chain.count < costs->stack_depth)
            PUSH(&arena, chain, describe(converter, nodes[up].function)->key.name);
    }
    key.context = chain.count ? intern(join(&arena, chain, "'")) : NULL;
    return (Site){key.file, 0, costs_add_function(costs, &key), (uint32_t)described->line, NULL};
}

static void convert(Converter *converter, Tally *tally)
{
    SCRATCH(arena);
    const TraceNode *nodes = converter->tree->nodes;
    Count *inclusive = NEW(&arena, Count, converter->tree->count);
    for (uint32_t node = (uint32_t)converter->tree->count; node-- > 1;) {
        uint32_t parent = nodes[node].parent;
        if (!is_inside(converter, node))
            continue;
        Count self = (Count)nodes[node].self_time;
        inclusive[node] += self;
        inclusive[parent] += inclusive[node];
        Site site = site_of(converter, &tally->costs, nodes[node].folds_into ? nodes[node].folds_into : node);
        if (self)
            costs_add_self(&tally->costs, &site, &self);
        bool is_entry = !parent || !is_inside(converter, parent);
        if (is_entry && !converter->is_marker)
            tally->calls += (Count)nodes[node].calls;
        else
            converter->inner_calls += (Count)nodes[node].calls;
        if (parent && (!is_entry || nodes[node].calls))
            costs_add_call(&tally->costs,
                           &(CallKey){site_of(converter, &tally->costs, parent), 0, site.function, site.line},
                           (Count)nodes[node].calls, &inclusive[node]);
    }
}

/* The program could write over a tree, so nothing in one is taken on trust. */
static bool is_sound(const Tracing *tracing, const TraceTree *tree)
{
    for (uint32_t i = 1; i < tree->count && tree->count <= MAX_TREE_NODES; i++)
        if (tree->nodes[i].parent >= i || tree->nodes[i].folds_into >= i ||
            tree->nodes[i].function >= tracing->functions.count)
            return false;
    return tree->count <= MAX_TREE_NODES;
}

bool tracing_add_trees(Tracing *tracing, const TraceTree *const *trees, size_t count, Measurement *measurement,
                       Error *error)
{
    const Job *job = tracing->job;
    for (size_t i = 0; i < count; i++)
        if (!is_sound(tracing, trees[i]) || trees[i]->overflowed)
            return FAIL(error, "a thread's call tree is damaged, or has more stacks than the limit of %d",
                        MAX_TREE_NODES);
    Converter converter = {.tracing = tracing, .is_marker = markers_are_regions(job)};
    converter.described = NEW(&converter.arena, Described, tracing->functions.count);
    for (size_t i = 0; i < measurement->regions.count; i++) {
        Result *region = &measurement->regions.items[i];
        bool is_named_marker = converter.is_marker && !job->targets->implicit;
        converter.bit =
            UINT64_C(1) << (is_named_marker ? markers_index(&tracing->markers, &job->profile->regions.items[i]) : i);
        converter.inner_calls = 0;
        for (size_t tree = 0; tree < count; tree++) {
            converter.tree = trees[tree];
            convert(&converter, &region->tally);
        }
        warn_of_overhead(job, region, converter.inner_calls, tracing->call_overhead, &measurement->caveats);
        if (!converter.is_marker && region->tally.costs.functions.count == 0)
            region->why_empty = job->targets->regions.items[i].kind == REGION_PROGRAM
                                    ? "no traced function ran"
                                    : why_never_called(job->arena, &job->targets->regions.items[i]);
    }
    arena_release(&converter.arena);
    return true;
}
