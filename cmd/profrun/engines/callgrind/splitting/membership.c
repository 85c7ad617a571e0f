#include "engines/callgrind/splitting/membership.h"

#include <math.h>

enum { WAITING = 1, OUTSIDE = 2, INSIDE = 4, EXCLUDED = 8, REENTERED = 16 };
enum { MAX_SWEEPS = 200 };
static const double SETTLED = 1e-12;

/* The roles of the functions that share a name: a chain holds names only, not objects. */
typedef struct {
    Name name;
    uint16_t of_all, of_some;
    uint16_t of_fragments;
    bool is_named;
} NameRoles;

static States step(States states, unsigned roles)
{
    if (roles & ROLE_EXCLUDE)
        return (states & REENTERED) | (states & ~REENTERED ? EXCLUDED : 0);
    States next = states & (INSIDE | EXCLUDED | REENTERED);
    if (states & WAITING)
        next |= roles & ROLE_WITHIN ? OUTSIDE : WAITING;
    if (states & OUTSIDE)
        next |= roles & ROLE_MEMBER ? INSIDE : OUTSIDE;
    return next;
}

/* Adds the states that a function's fragments may lead to. */
static States with_fragments(States states, unsigned roles)
{
    return states | step(states, roles & ROLE_MEMBER) | step(states, roles & ROLE_EXCLUDE);
}

static bool is_mixed(States states)
{
    return (states & INSIDE) && states != INSIDE;
}

bool membership_is_shared(const Membership *membership, uint32_t context)
{
    return is_mixed(membership->states[context]);
}

/* Returns whether all the members that ran are one function. */
static bool assign_roles(Arena *arena, Membership *membership, Table *names)
{
    const Selector *selector = membership->selector;
    const Context *member = NULL;
    bool is_sole = true;
    for (size_t i = 0; i < membership->graph->contexts.count; i++) {
        const Context *context = &membership->graph->contexts.items[i];
        if (context->fragment) {
            membership->roles[i] = (uint8_t)selector_fragment_roles(selector, context->fragment);
            ((NameRoles *)table_put(arena, names, &context->name))->of_fragments |= membership->roles[i];
            continue;
        }
        unsigned roles = context->is_named ? selector_roles(selector, context->name, context->object) : 0;
        if (selector->whole_object && context->object == selector->whole_object)
            roles |= ROLE_MEMBER;
        if (selector->excluded_library && context->object && strstr(context->object, selector->excluded_library))
            roles |= ROLE_EXCLUDE;
        membership->roles[i] = (uint8_t)roles;
        if (roles & ROLE_MEMBER) {
            member = member ? member : context;
            is_sole &= is_same_function(member, context);
        }
        if (!context->is_named)
            continue;
        NameRoles *row = table_put(arena, names, &context->name);
        row->of_all = (uint16_t)(row->is_named ? row->of_all & roles : roles);
        row->of_some |= (uint16_t)roles;
        row->is_named = true;
    }
    return is_sole && !selector->member_set;
}

static States possible_states(const Membership *membership)
{
    States states = membership->start | INSIDE;
    states |= membership->start == WAITING ? OUTSIDE : 0;
    return states | (membership->selector->used_roles & ROLE_EXCLUDE ? EXCLUDED : 0);
}

static void read_evidence(Arena *arena, Membership *membership)
{
    const ContextGraph *graph = membership->graph;
    Table names = TABLE(Name, NameRoles);
    bool has_sole_member = assign_roles(arena, membership, &names),
         has_fragments = membership->selector->member_set || membership->selector->excluded_set;
    for (size_t i = 0; i < graph->contexts.count; i++) {
        const Context *context = &graph->contexts.items[i];
        if (context->fragment) {
            membership->evidence[i] = WAITING | OUTSIDE | INSIDE | EXCLUDED | REENTERED;
            continue;
        }
        unsigned own = membership->roles[i];
        States states = context->is_complete ? membership->start : possible_states(membership);
        /* callgrind's recursion suffix says whether the same function is further up the stack, however far. For a
         * `within` function that proves nothing: its other call may lie either above or below the members. */
        if (!context->is_complete && context->recursion && !context->own_distance) {
            states = step(states, own & ~(unsigned)ROLE_WITHIN);
            states |= states & WAITING ? OUTSIDE : 0;
        }
        for (uint32_t caller = context->role_caller_count; caller-- > 0;) {
            const NameRoles *row = table_get(&names, &graph->role_callers.items[context->first_role_caller + caller]);
            if (row)
                states = with_fragments(step(states, row->of_all) | step(states, row->of_some), row->of_fragments);
        }
        /* A function that calls itself is not in its own chain. Without fragments the chain leaves one state, which is
         * right either way. */
        const NameRoles *of_self = context->recursion && has_fragments ? table_get(&names, &context->name) : NULL;
        if (of_self)
            states |= with_fragments(step(states, own), of_self->of_fragments);
        if (has_sole_member && (own & ROLE_MEMBER) && !context->recursion && states != INSIDE)
            states &= (States)~INSIDE;
        /* Below a member, a chain cannot tell whether a signal handler had re-entered it. */
        membership->evidence[i] = states | (states & (INSIDE | EXCLUDED) ? REENTERED : 0);
    }
}

/* The caller's states that agree with the callee's chain. They disagree only if callgrind lacked part of a stack, and
 * then the chain is right. */
static States states_above(const Membership *membership, States of_caller, uint32_t callee)
{
    States agreed = of_caller & membership->evidence[callee];
    return agreed || membership->graph->contexts.items[callee].fragment ? agreed
                                                                        : membership->evidence[callee] & ~REENTERED;
}

/* Whether a signal handler calls the member that it interrupted: callgrind calls that recursion, though no caller in
 * the handler is a member. A toggle cannot see such a call, so for the same figures it is left out here too.
 * Where the chain is cut short, the caller's states tell, once they are settled. */
static bool is_reentry(const Membership *membership, const Arc *arc, bool is_settled)
{
    const Context *caller = &membership->graph->contexts.items[arc->caller],
                  *callee = &membership->graph->contexts.items[arc->callee];
    /* A member that is called under an inlined copy is an ordinary callee of that copy. */
    bool may_be_inside = membership->evidence[arc->callee] & membership->states[arc->caller] & INSIDE;
    return callee->recursion && !callee->fragment && !may_be_inside && (membership->roles[arc->callee] & ROLE_MEMBER) &&
           membership->start == OUTSIDE && !membership->selector->whole_object && !callee->own_distance &&
           !is_same_function(caller, callee) &&
           (callee->is_complete ? membership->evidence[arc->callee] & OUTSIDE
                                : is_settled && membership->states[arc->caller] == OUTSIDE);
}

static void spread_from(Membership *membership, uint32_t *queue, size_t queued, bool overrules)
{
    const ContextGraph *graph = membership->graph;
    while (queued > 0) {
        uint32_t caller = queue[--queued];
        EACH_OUT_ARC (arc, graph, caller) {
            uint32_t callee = graph->arcs.items[*arc].callee;
            States above = overrules ? states_above(membership, membership->states[caller], callee)
                                     : membership->states[caller] & membership->evidence[callee];
            States states = is_reentry(membership, &graph->arcs.items[*arc], overrules)
                                ? REENTERED
                                : step(above, membership->roles[callee]);
            if (callee != caller && (states & ~membership->states[callee])) {
                membership->states[callee] |= states;
                queue[queued++] = callee;
            }
        }
    }
}

/* A context is queued again only when its set grows, which it can do five times. */
static void spread_states(Membership *membership)
{
    SCRATCH(arena);
    const ContextGraph *graph = membership->graph;
    uint32_t *queue = arena_resize(&arena, NULL, 6 * graph->contexts.count * sizeof *queue + 1);
    size_t queued = 0;
    for (uint32_t i = 0; i < graph->contexts.count; i++)
        if (graph->contexts.items[i].is_root) {
            membership->states[i] = step(states_above(membership, membership->start, i), membership->roles[i]);
            queue[queued++] = i;
        }
    spread_from(membership, queue, queued, false);
    queued = 0;
    for (uint32_t i = 0; i < graph->contexts.count; i++)
        if (membership->states[i])
            queue[queued++] = i;
    spread_from(membership, queue, queued, true);
}

Share membership_share(const Membership *membership, const Arc *arc)
{
    double of_caller = membership->weight[arc->caller];
    States caller = membership->states[arc->caller];
    if (arc->caller == arc->callee)
        return (Share){of_caller, of_caller, false};
    if (is_reentry(membership, arc, true))
        return (Share){of_caller, 0, false};
    States above = states_above(membership, caller, arc->callee);
    States before = caller & above ? caller & above : caller, after = step(above, membership->roles[arc->callee]);
    Share share = {is_mixed(before) ? of_caller : before == INSIDE, is_mixed(after) ? of_caller : after == INSIDE,
                   false};
    bool may_enter = (before & OUTSIDE) && (after & INSIDE) && (membership->roles[arc->callee] & ROLE_MEMBER);
    /* In doubt, err upwards: count a possible entry, and ignore a possible exclusion. */
    if (may_enter && before != OUTSIDE)
        return (Share){0, 1, true};
    if (is_mixed(before) && !(after & INSIDE))
        return (Share){0, 0, true};
    return share;
}

/* A shared context's weight is that of the calls to it, averaged by cost. Cycles need several sweeps. */
static void weigh(Membership *membership)
{
    SCRATCH(arena);
    const ContextGraph *graph = membership->graph;
    VECTOR(uint32_t) shared = {0}, arcs = {0};
    for (uint32_t i = 0; i < graph->contexts.count; i++) {
        membership->weight[i] = membership_is_shared(membership, i) ? 0.5 : membership->states[i] == INSIDE;
        if (membership_is_shared(membership, i))
            PUSH(&arena, shared, i);
    }
    for (uint32_t i = 0; shared.count && i < graph->arcs.count; i++)
        if (graph->arcs.items[i].caller != graph->arcs.items[i].callee &&
            membership_is_shared(membership, graph->arcs.items[i].callee))
            PUSH(&arena, arcs, i);
    typedef struct {
        double inside, all;
    } Incoming;
    Incoming *incoming = NEW(&arena, Incoming, shared.count ? graph->contexts.count : 0);
    double change = 1;
    for (int sweep = 0; sweep < MAX_SWEEPS && change > SETTLED; sweep++) {
        EACH (arc, arcs) {
            const Arc *call = &graph->arcs.items[*arc];
            double cost = fmax((double)graph_inclusive(graph, *arc)[0], 1);
            incoming[call->callee].inside += cost * membership_share(membership, call).after;
            incoming[call->callee].all += cost;
        }
        change = 0;
        EACH (context, shared) {
            double weight = incoming[*context].all > 0 ? incoming[*context].inside / incoming[*context].all : 0.5;
            change = fmax(change, fabs(weight - membership->weight[*context]));
            membership->weight[*context] = weight;
            incoming[*context] = (Incoming){0};
        }
    }
}

static double kept_share(const Membership *membership, uint32_t context, size_t event)
{
    const ContextGraph *graph = membership->graph;
    double all = (double)graph_self(graph, context)[event], kept = all;
    EACH_OUT_ARC (index, graph, context) {
        const Arc *arc = &graph->arcs.items[*index];
        double cost = arc->callee == context ? 0 : fmax((double)graph_inclusive(graph, *index)[event], 0);
        all += cost;
        if (membership_share(membership, arc).after > 0)
            kept += cost * membership->kept[arc->callee * graph->header.events.count + event];
    }
    return all > 0 ? kept / all : 1;
}

/* Takes excluded cost out of the calls above it. `order` has callers before their callees, mostly. */
static void discount_exclusions(Arena *arena, Membership *membership, const uint32_t *order, size_t count)
{
    const ContextGraph *graph = membership->graph;
    size_t events = graph->header.events.count;
    membership->kept = NEW(arena, double, graph->self.count);
    for (size_t i = 0; i < graph->self.count; i++)
        membership->kept[i] = 1;
    double change = 1;
    for (int sweep = 0; sweep < MAX_SWEEPS && change > SETTLED; sweep++) {
        change = 0;
        for (size_t i = count; i-- > 0;)
            for (size_t event = 0; event < events; event++) {
                double *kept = &membership->kept[order[i] * events + event],
                       share = kept_share(membership, order[i], event);
                change = fmax(change, fabs(share - *kept));
                *kept = share;
            }
    }
}

typedef struct {
    Count total[MAX_EVENTS];
    VECTOR(uint32_t) reached;
    bool has_exit;
    bool is_unknown; /* the total is unknown, so all cost that may be inside is counted */
} Border;

static void reach(Arena *arena, Membership *membership, Border *border, uint32_t context, uint32_t distance)
{
    if (membership->distance[context] != UINT32_MAX)
        return;
    membership->distance[context] = distance;
    PUSH(arena, border->reached, context);
}

/* In a dump that is made while a signal handler runs, all the interrupted calls are off by one amount, and in the next
 * dump by its opposite. That amount shows as cost with no call, in the function that was interrupted. */
static void make_up_for_handlers(const Membership *membership, Border *border, Tally *tally)
{
    const ContextGraph *graph = membership->graph;
    size_t events = graph->header.events.count;
    for (uint32_t i = 0; i < graph->contexts.count; i++) {
        const Count *uncalled = graph->uncalled + i * events;
        if (graph->contexts.items[i].is_root)
            continue;
        border->is_unknown |= membership_is_shared(membership, i) && uncalled[0] != 0;
        if (membership->states[i] == INSIDE)
            counts_add(border->total, uncalled, events);
    }
    tally->is_upper_bound |= border->is_unknown;
}

/* The total is what flows into the region, less what flows out to excluded functions. */
static void cross_border(Arena *arena, Membership *membership, Border *border, Tally *tally)
{
    const ContextGraph *graph = membership->graph;
    size_t events = graph->header.events.count;
    for (uint32_t i = 0; i < graph->contexts.count; i++) {
        if (!graph->contexts.items[i].is_root ||
            step(states_above(membership, membership->start, i), membership->roles[i]) != INSIDE)
            continue;
        counts_add(border->total, graph->uncalled + i * events, events);
        /* If a function that is not a member has no call, a loader without symbols has bound it lazily. */
        tally->ran_uncalled |= (membership->roles[i] & ROLE_MEMBER) && graph->uncalled[i * events] > 0;
        reach(arena, membership, border, i, 0);
    }
    for (size_t i = 0; i < graph->arcs.count; i++) {
        const Arc *arc = &graph->arcs.items[i];
        Share share = membership_share(membership, arc);
        bool enters = share.before == 0 && share.after == 1, leaves = share.before == 1 && share.after == 0;
        tally->is_upper_bound |= share.is_doubtful;
        border->has_exit |= leaves;
        for (size_t event = 0; (enters || leaves) && event < events; event++)
            border->total[event] += (enters ? 1 : -1) * graph_inclusive(graph, i)[event];
        if (enters) {
            tally->calls += arc->count;
            tally->recursive_calls += graph->contexts.items[arc->callee].recursion ? arc->count : 0;
            reach(arena, membership, border, arc->callee, 0);
        }
    }
    for (size_t next = 0; next < border->reached.count; next++) {
        uint32_t caller = border->reached.items[next];
        EACH_OUT_ARC (index, graph, caller) {
            const Arc *arc = &graph->arcs.items[*index];
            /* A function that calls itself adds nothing to the chain. */
            bool lengthens = !is_same_function(&graph->contexts.items[caller], &graph->contexts.items[arc->callee]);
            if (membership_share(membership, arc).after > 0)
                reach(arena, membership, border, arc->callee, membership->distance[caller] + lengthens);
        }
    }
}

static void fit_to_total(Membership *membership, const Border *border, Tally *tally)
{
    const ContextGraph *graph = membership->graph;
    for (size_t event = 0; event < graph->header.events.count; event++) {
        Count exact = 0, shared = 0;
        long double weighed = 0;
        for (uint32_t i = 0; i < graph->contexts.count; i++) {
            Count self = graph_self(graph, i)[event];
            exact += membership->states[i] == INSIDE ? self : 0;
            if (membership_is_shared(membership, i)) {
                shared += self;
                weighed += (long double)self * membership->weight[i];
            }
        }
        Count rest = border->is_unknown ? shared : MAX(0, MIN(border->total[event] - exact, shared));
        membership->total[event] = exact + rest;
        membership->scale[event] = weighed > 0 ? (double)(rest / weighed) : 0;
        if (event == 0)
            tally->estimated = rest;
    }
}

Membership membership_decide(Arena *arena, const ContextGraph *graph, const Selector *selector, Tally *tally)
{
    SCRATCH(scratch);
    size_t count = graph->contexts.count;
    Membership membership = {
        .graph = graph,
        .selector = selector,
        .start = selector->used_roles & ROLE_WITHIN ? WAITING : OUTSIDE,
        .roles = NEW(arena, uint8_t, count),
        .evidence = NEW(arena, States, count),
        .states = NEW(arena, States, count),
        .weight = NEW(arena, double, count),
        .distance = memset(NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t)),
    };
    if (selector->everything)
        membership.start = INSIDE;
    read_evidence(&scratch, &membership);
    spread_states(&membership);
    weigh(&membership);
    Border border = {0};
    cross_border(&scratch, &membership, &border, tally);
    make_up_for_handlers(&membership, &border, tally);
    fit_to_total(&membership, &border, tally);
    if (border.has_exit)
        discount_exclusions(arena, &membership, border.reached.items, border.reached.count);
    return membership;
}
