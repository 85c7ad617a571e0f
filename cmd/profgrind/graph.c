#include "profgrind/graph.h"

static Table chains = {"chains of callers", sizeof(struct ChainKey), sizeof(Chain), NULL, 0, 0};
static Table nodes = {"contexts of functions", sizeof(struct NodeKey), sizeof(Node), NULL, 0, 0};
static Table edges = {"contexts of calls", sizeof(struct EdgeKey), sizeof(Edge), NULL, 0, 0};

static void fit(Node *node)
{
    node->slots = reserve(node->slots, &node->capacity, node->key.function->slots.count, sizeof *node->slots);
}

Node *graph_node(struct NodeKey key)
{
    bool is_new;
    Node *node = table_put(&nodes, &key, &is_new);
    if (is_new) {
        fit(node);
        node->next_of_function = key.function->nodes;
        node->next_in_scope = key.scope->nodes;
        key.function->nodes = key.scope->nodes = node;
    }
    return node;
}

void graph_fit(Function *function)
{
    for (Node *node = function->nodes; node; node = node->next_of_function)
        fit(node);
}

static Chain *chain_of(Function *function, const StackState *state, Chain *rest)
{
    Chain *chain = table_put(&chains, &(struct ChainKey){function, state, rest}, NULL);
    chain->length = 1 + (rest ? rest->length : 0);
    return chain;
}

static Chain *shortened(Chain *chain)
{
    if (!chain->shorter && chain->length > 1)
        chain->shorter = chain_of(chain->key.function, chain->key.state, shortened(chain->key.rest));
    return chain->shorter;
}

/* If the tool may rest, callers outside every region may not have been seen, so they are never kept. */
Chain *graph_chain(const Node *caller, const StackState *from, const Function *callee)
{
    if (plan.settings.stack_depth == 0 || caller->key.function == &no_function ||
        (plan.settings.may_rest && from == first_stack_state))
        return NULL;
    Chain *rest = caller->key.callers;
    if (callee == caller->key.function)
        return rest;
    return chain_of(shown_function(caller), from,
                    rest && rest->length == plan.settings.stack_depth ? shortened(rest) : rest);
}

/* Whether each of the caller's accounts counts the callee too, so that a return needs no correction. */
static bool continues(const Scope *caller, const Scope *callee)
{
    for (UInt i = 0; caller != callee && i < caller->counting; i++)
        if (!scope_counts(callee, caller->accounts[i]))
            return false;
    return caller->key.ambient == callee->key.ambient;
}

/* Just after a rest, the return address is all that is known of the caller. It is used at all other times too, so that
 * resting changes nothing in a region's file. */
static Place *place_before(Addr back)
{
    return back && code_is_executable(back - 1) ? &code_site(code_function_at(back - 1), back - 1, 0, false)->place
                                                : NULL;
}

Edge *graph_edge(struct EdgeKey key)
{
    bool is_new;
    Edge *edge = table_put(&edges, &key, &is_new);
    if (!is_new)
        return edge;
    const struct NodeKey *caller = &key.caller->key, *callee = &key.callee->key;
    edge->outer = callee->outer;
    edge->callee_latest =
        callee->function == caller->function || callee->borrower ? &edge->outer : &callee->function->latest;
    edge->caller_latest = &caller->function->latest;
    edge->from = stack_state_enter(caller->scope->key.state, key.site->place.fragment, false);
    edge->exit_mask = continues(caller->scope, callee->scope) && !key.site->falls_out ? ~(Addr)0 : 0;
    edge->may_fold = (key.kind & EDGE_IS_TAIL) && caller->outer && callee->outer && caller->scope == callee->scope;
    edge->outside = place_before(key.back);
    edge->next_in_scope = callee->scope->edges;
    return callee->scope->edges = edge;
}

void graph_forget_targets(void)
{
    for (const Scope *scope = all_scopes; scope; scope = scope->next)
        for (Edge *edge = scope->edges; edge; edge = edge->next_in_scope)
            edge->target = 0;
}
