#include "analysis/stubs.h"

#include <math.h>

/* A stub is two instructions. Binding it lazily takes a few more, once in each process. */
enum { MAX_STUB_INSTRUCTIONS = 8 };

typedef struct {
    bool is_stub;
    uint32_t renumbered;
    Count calls_in, calls_done;
    const Call *onward;    /* to the real function */
    const Call *binding;   /* to the loader; or NULL */
    const Call *first_use; /* the call that is taken to have bound it */
    size_t ways_out;
} Stub;

static bool is_binding(const Costs *costs, const Call *call)
{
    return starts_with(costs_function(costs, call->key.callee)->key.name, "_dl_runtime_resolve");
}

static double cost_of_one(const Call *call)
{
    return (double)call->inclusive[0] / (double)MAX(call->count, 1);
}

/* Code from a JIT has no name or object either, but does more than pass each call on. Returns whether there are any. */
static bool find_stubs(const Costs *costs, Stub *stubs)
{
    EACH_ROW (const Call, call, costs->calls) {
        Stub *caller = &stubs[call->key.site.function], *callee = &stubs[call->key.callee];
        *(is_binding(costs, call) ? &caller->binding : &caller->onward) = call;
        caller->ways_out++;
        callee->calls_in += call->count;
        if (!callee->first_use || cost_of_one(call) > cost_of_one(callee->first_use))
            callee->first_use = call;
    }
    bool any = false;
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        const Function *function = costs_function(costs, i);
        Stub *stub = &stubs[i];
        stub->is_stub = is_unnamed(function->key.name) && equal(function->key.object, "???") && stub->onward &&
                        stub->ways_out == 1 + (size_t)(stub->binding != NULL) && stub->calls_in > 0 &&
                        stub->onward->count == stub->calls_in &&
                        function->self[0] <= MAX_STUB_INSTRUCTIONS * stub->calls_in &&
                        !equal(costs_function(costs, stub->onward->key.callee)->key.object, "???");
        any |= stub->is_stub;
    }
    return any;
}

static Name without_stubs(Name context, const Table *stub_names)
{
    SCRATCH(arena);
    Strings callers = split(&arena, context ? context : "", '\''), kept = {0};
    EACH (caller, callers)
        if (!is_unnamed(*caller) || !table_get(stub_names, &(Name){intern(*caller)}))
            PUSH(&arena, kept, *caller);
    return kept.count ? intern(join(&arena, kept, "'")) : NULL;
}

static void copy_functions(Costs *into, const Costs *costs, Stub *stubs)
{
    SCRATCH(arena);
    Table stub_names = TABLE(Name, Name);
    for (uint32_t i = 0; i < costs->functions.count; i++)
        if (stubs[i].is_stub)
            table_add(&arena, &stub_names, &costs_function(costs, i)->key.name);
    for (uint32_t i = 0; i < costs->functions.count; i++) {
        FunctionKey key = costs_function(costs, i)->key;
        key.context = without_stubs(key.context, &stub_names);
        if (!stubs[i].is_stub)
            stubs[i].renumbered = costs_add_function(into, &key);
    }
}

static Count share_of(Count whole, Count part, Count parts)
{
    return llroundl((long double)whole * part / parts);
}

static void add_call_from(Costs *into, const Stub *stubs, Site site, const Call *call, Count count, const Count *cost)
{
    CallKey key = call->key;
    key.site = site;
    key.callee = stubs[key.callee].renumbered;
    costs_add_call(into, &key, count, cost);
}

/* The stub's own cost is shared out by calls, as a running sum so that nothing is lost to rounding. */
static void pass_call_on(Costs *into, const Costs *costs, Stub *stubs, Site site, const Call *call)
{
    Stub *stub = &stubs[call->key.callee];
    const Count *self = costs_function(costs, call->key.callee)->self;
    const Call *binding = call == stub->first_use ? stub->binding : NULL;
    Count own[MAX_EVENTS] = {0}, onward[MAX_EVENTS] = {0}, before = stub->calls_done;
    stub->calls_done += call->count;
    for (size_t event = 0; event < costs->events.count; event++) {
        own[event] =
            share_of(self[event], stub->calls_done, stub->calls_in) - share_of(self[event], before, stub->calls_in);
        onward[event] = MAX(0, call->inclusive[event] - own[event] - (binding ? binding->inclusive[event] : 0));
    }
    costs_add_self(into, &site, own);
    add_call_from(into, stubs, site, stub->onward, call->count, onward);
    if (binding)
        add_call_from(into, stubs, site, binding, binding->count, binding->inclusive);
}

static Site renumbered(const Stub *stubs, Site site)
{
    site.function = stubs[site.function].renumbered;
    return site;
}

static void copy_records(Costs *into, const Costs *costs, Stub *stubs)
{
    EACH_ROW (const Line, line, costs->lines) {
        Site site = renumbered(stubs, line->site);
        if (!stubs[line->site.function].is_stub)
            costs_add_self(into, &site, line->self);
    }
    EACH_ROW (const Call, call, costs->calls) {
        Site site = renumbered(stubs, call->key.site);
        if (stubs[call->key.callee].is_stub)
            pass_call_on(into, costs, stubs, site, call);
        else if (!stubs[call->key.site.function].is_stub)
            add_call_from(into, stubs, site, call, call->count, call->inclusive);
    }
    EACH_ROW (const Jump, jump, costs->jumps) {
        Jump moved = *jump;
        moved.key.site = renumbered(stubs, jump->key.site);
        if (!stubs[jump->key.site.function].is_stub)
            costs_add_jump(into, &moved);
    }
}

void costs_skip_stubs(Costs *costs)
{
    SCRATCH(arena);
    Stub *stubs = NEW(&arena, Stub, costs->functions.count);
    if (costs->functions.count == 0 || !find_stubs(costs, stubs))
        return;
    Costs result = {.stack_depth = costs->stack_depth,
                    .has_addresses = costs->has_addresses,
                    .marks_recursion = costs->marks_recursion};
    costs_init(&result, &costs->events);
    copy_functions(&result, costs, stubs);
    copy_records(&result, costs, stubs);
    costs_release(costs);
    *costs = result;
}
