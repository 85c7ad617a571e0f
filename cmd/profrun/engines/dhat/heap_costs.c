#include "engines/dhat/heap_costs.h"

typedef struct {
    Name name, file, object;
    uint32_t caller, is_recursive;
} CalleeKey;

typedef struct {
    CalleeKey key;
    uint64_t function; /* its row, plus 1 */
} Callee;

typedef struct {
    const CodePlace *caller;
    uint64_t function;
} EntryKey;

typedef struct {
    EntryKey key;
    Count counts[HEAP_EVENT_COUNT];
} EntryCall;

void heap_costs_open(HeapCosts *heap, int64_t stack_depth)
{
    Events events = events_from(HEAP_EVENTS);
    *heap = (HeapCosts){.callees = TABLE(CalleeKey, Callee), .entries = TABLE(EntryKey, EntryCall)};
    costs_init(&heap->tally.costs, &events);
    heap->tally.costs.marks_recursion = true;
    heap->tally.costs.stack_depth = stack_depth;
}

static Name context_below(const FunctionKey *caller, int64_t depth)
{
    SCRATCH(arena);
    Strings chain = split(
        &arena,
        format(&arena, "%s%s%s", caller->name, caller->context ? "'" : "", caller->context ? caller->context : ""),
        '\'');
    chain.count = MIN(chain.count, (size_t)depth);
    return intern(join(&arena, chain, "'"));
}

static uint32_t function_for(HeapCosts *heap, uint32_t caller, FunctionKey key)
{
    Costs *costs = &heap->tally.costs;
    if (!costs->stack_depth || caller == NO_ROW)
        return costs_add_function(costs, &key);
    Callee *known = table_put(&heap->arena, &heap->callees,
                              &(CalleeKey){key.name, key.file, key.object, caller, (uint32_t)key.recursion});
    if (!known->function) {
        key.context = context_below(&costs_function(costs, caller)->key, costs->stack_depth);
        known->function = 1 + (uint64_t)costs_add_function(costs, &key);
    }
    return (uint32_t)(known->function - 1);
}

static bool is_further_up(CodePlaces inside, size_t index)
{
    for (size_t up = index; up-- > 0;)
        if (inside.items[up]->key.name == inside.items[index]->key.name &&
            inside.items[up]->function == inside.items[index]->function)
            return true;
    return false;
}

void heap_costs_add(HeapCosts *heap, const CodePlace *caller, CodePlaces inside, const Count *counts)
{
    Costs *costs = &heap->tally.costs;
    Site site = {.function = NO_ROW};
    for (size_t i = 0; i < inside.count; i++) {
        FunctionKey key = inside.items[i]->key;
        key.recursion = is_further_up(inside, i);
        uint32_t function = function_for(heap, site.function, key);
        if (i == 0)
            counts_add(((EntryCall *)table_put(&heap->arena, &heap->entries, &(EntryKey){caller, function}))->counts,
                       counts, HEAP_EVENT_COUNT);
        else
            costs_add_call(costs, &(CallKey){site, .callee = function}, 0, counts);
        site = inside.items[i]->site;
        site.function = function;
        costs->has_frames |= site.frame != NULL;
    }
    costs_add_self(costs, &site, counts);
}

/* A function with no cost and no caller is taken for one outside the region, so each outermost one needs a caller. The
 * real caller cannot be used if it also runs inside the region, because the call would add to its cost. */
void heap_costs_finish(HeapCosts *heap)
{
    Costs *costs = &heap->tally.costs;
    Table inside = TABLE(Name, Name);
    EACH_ROW (const Function, function, costs->functions)
        table_add(&heap->arena, &inside, &function->key.name);
    Name unknown = intern("???");
    EACH_ROW (const EntryCall, entry, heap->entries) {
        const CodePlace *caller = entry->key.caller;
        const CodePlace nowhere = {
            .key = {intern(caller ? "(outside the region)" : "(start of the program or a thread)"), unknown,
                    .object = unknown},
            .site.file = unknown};
        caller = caller && !table_get(&inside, &caller->key.name) ? caller : &nowhere;
        Site site = caller->site;
        site.function = costs_add_function(costs, &caller->key);
        costs_add_call(costs, &(CallKey){site, .callee = (uint32_t)entry->key.function}, 0, entry->counts);
    }
    arena_release(&heap->arena);
}
