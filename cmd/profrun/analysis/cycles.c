#include "analysis/cycles.h"

#include <string.h>

#include "base/table.h"

typedef struct {
    uint32_t arrival, lowest; /* arrival counts from 1 */
    uint32_t next_edge, parent;
} Visit;

typedef struct {
    CallGraph graph;
    Visit *visits;
    uint32_t *cycle_of, *open;
    uint32_t open_count, arrivals, cycles;
} Walk;

static void arrive(Walk *walk, uint32_t node, uint32_t parent)
{
    walk->arrivals++;
    walk->visits[node] = (Visit){walk->arrivals, walk->arrivals, 0, parent};
    walk->open[walk->open_count++] = node;
}

static uint32_t leave(Walk *walk, uint32_t node)
{
    const Visit *visit = &walk->visits[node];
    while (visit->lowest == visit->arrival && walk->cycle_of[node] == NO_ROW)
        walk->cycle_of[walk->open[--walk->open_count]] = walk->cycles;
    walk->cycles += visit->lowest == visit->arrival;
    if (visit->parent != NO_ROW)
        walk->visits[visit->parent].lowest = MIN(walk->visits[visit->parent].lowest, visit->lowest);
    return visit->parent;
}

static void walk_from(Walk *walk, uint32_t node)
{
    arrive(walk, node, NO_ROW);
    while (node != NO_ROW) {
        Visit *visit = &walk->visits[node];
        uint32_t callee = walk->graph.callee(walk->graph.self, node, visit->next_edge++);
        if (callee == NO_ROW) {
            node = leave(walk, node);
            continue;
        }
        if (!walk->visits[callee].arrival) {
            arrive(walk, callee, node);
            node = callee;
        } else if (walk->cycle_of[callee] == NO_ROW) {
            visit->lowest = MIN(visit->lowest, walk->visits[callee].arrival);
        }
    }
}

uint32_t *find_cycles(Arena *arena, CallGraph graph)
{
    SCRATCH(scratch);
    size_t count = graph.count;
    Walk walk = {.graph = graph,
                 .visits = NEW(&scratch, Visit, count),
                 .cycle_of = memset(NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t)),
                 .open = NEW(&scratch, uint32_t, count)};
    for (uint32_t node = 0; node < count; node++)
        if (!walk.visits[node].arrival)
            walk_from(&walk, node);
    return walk.cycle_of;
}

typedef VECTOR(uint32_t) Callees;

static uint32_t nth_callee(const void *self, uint32_t node, uint32_t nth)
{
    const Callees *callees = (const Callees *)self + node;
    return nth < callees->count ? callees->items[nth] : NO_ROW;
}

uint32_t *cycles_of_costs(Arena *arena, const Costs *costs)
{
    SCRATCH(scratch);
    Table nodes = TABLE(FunctionKey, FunctionKey);
    uint32_t *numbers = NEW(arena, uint32_t, costs->functions.count);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const FunctionKey *key = &costs_function(costs, i)->key;
        numbers[i] = table_add(&scratch, &nodes, &(FunctionKey){key->name, key->file, .object = key->object});
    }
    Callees *callees = NEW(&scratch, Callees, nodes.count);
    EACH_ROW (const Call, call, costs->calls)
        PUSH(&scratch, callees[numbers[call->key.site.function]], numbers[call->key.callee]);
    const uint32_t *cycles = find_cycles(&scratch, (CallGraph){callees, nodes.count, nth_callee});
    for (uint32_t i = 0; i < costs->functions.count; i++)
        numbers[i] = cycles[numbers[i]];
    return numbers;
}
