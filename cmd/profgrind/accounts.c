#include "profgrind/accounts.h"

#include "profgrind/counts.h"

typedef struct Context {
    struct ContextKey {
        const Function *function;
        struct Context *callers;
        UInt thread;
        UShort is_recursive, is_outside;
    } key;
    UInt number, epoch;
} Context;

/* The fields mean the same as in RowEntry. */
typedef struct Row {
    struct RowKey {
        Account *account;
        Context *context, *callee;
        Place *place;
        UWord routine;
    } key;
    Long count, examined;
    Cost cost;
    struct Row *next_touched; /* NULL unless it is in its account's list; the last points at itself */
} Row;

static Table contexts = {"contexts of functions", sizeof(struct ContextKey), sizeof(Context), NULL, 0, 0};
static Table rows = {"rows of costs", sizeof(struct RowKey), sizeof(Row), NULL, 0, 0};
static UInt epoch = 1, places_written, contexts_written;

static Context *context_of(struct ContextKey key)
{
    return table_put(&contexts, &key, NULL);
}

/* For a region of calls, frames above the region's entry count neither as callers nor as recursion. */
static bool is_inside(const Account *account, const StackState *state)
{
    return account->is_timed || stack_state_counts(state, account->region);
}

static Context *callers_in(const Account *account, const Chain *chain)
{
    if (!chain || !is_inside(account, chain->key.state))
        return NULL;
    return context_of((struct ContextKey){chain->key.function, .callers = callers_in(account, chain->key.rest)});
}

static Context *context_in(const Account *account, const Node *node)
{
    return context_of((struct ContextKey){.function = shown_function(node),
                                          .callers = callers_in(account, node->key.callers),
                                          .thread = node->key.scope->key.ambient->thread,
                                          .is_recursive = node->key.outer && is_inside(account, node->key.outer)});
}

static Row *add(struct RowKey key, Long count, const Cost *cost)
{
    Row *row = table_put(&rows, &key, NULL);
    row->count += count;
    for (UInt i = 0; i < COST_KINDS; i++)
        row->cost.of[i] += cost->of[i];
    if (!row->next_touched) {
        row->next_touched = key.account->touched ? key.account->touched : row;
        key.account->touched = row;
    }
    return row;
}

static void add_to_totals(Account *account, UWord thread, Long calls, const Cost *cost)
{
    add((struct RowKey){account, .context = context_of((struct ContextKey){&no_function, .thread = thread})}, calls,
        cost);
}

void account_add_call(Account *account, UWord thread)
{
    if (!account->is_void)
        add_to_totals(account, thread, 1, &(Cost){0});
}

/* `*context` may be NULL at first. It caches the context for the node's next place. */
static void charge_place(Account *account, const Node *node, Context **context, Place *place, Long count, Cost cost)
{
    if (plan.regions[account->region].keeps_only_totals) {
        cost.of[COST_INSTRUCTIONS] += count * place->count;
        add_to_totals(account, node->key.scope->key.ambient->thread, 0, &cost);
        return;
    }
    *context = *context ? *context : context_in(account, node);
    add((struct RowKey){account, *context, .place = place}, count, &cost);
}

void accounts_charge_place(const Node *node, Place *place, Long count, Cost cost)
{
    const Scope *scope = scope_in_fragment(node->key.scope, place->fragment);
    for (UInt i = 0; place->function && i < scope->counting; i++)
        charge_place(scope->accounts[i], node, &(Context *){NULL}, place, count, cost);
}

void account_charge_place(Account *account, const Node *node, Place *place, Cost cost)
{
    charge_place(account, node, &(Context *){NULL}, place, 0, cost);
}

static bool is_member(const Function *function, UInt region)
{
    const RoleSet *roles = function->entry_roles;
    return roles && (roles->words[region / 64].member >> region % 64 & 1);
}

/* A routine that is a member of the region is treated as an ordinary function, so that limits judge all of its cost. */
static void charge_edge(Account *account, const Edge *edge, Long count, Cost cost, Long examined)
{
    UWord thread = edge->key.callee->key.scope->key.ambient->thread;
    if (edge->key.kind & EDGE_BORROWS)
        return;
    bool opens = !is_inside(account, edge->from);
    Place *place = opens ? edge->outside : &edge->key.site->place;
    if (opens && count)
        add_to_totals(account, thread, count, &(Cost){0});
    if (!place || !place->function || plan.regions[account->region].keeps_only_totals)
        return;
    Context *caller = opens ? context_of((struct ContextKey){place->function, .thread = thread, .is_outside = true})
                            : context_in(account, edge->key.caller);
    UInt routine = opens || is_member(edge->key.callee->key.function, account->region) ? NO_ROUTINE : edge->routine;
    add((struct RowKey){account, caller, context_in(account, edge->key.callee), place, routine}, count, &cost)
        ->examined += examined;
}

void account_charge_edge(Account *account, const Edge *edge, Long count, Cost cost)
{
    charge_edge(account, edge, count, cost, 0);
}

static void drain_node(Node *node)
{
    const Function *function = node->key.function;
    const Scope *scope = node->key.scope;
    static Context *known[MAX_PLANNED_REGIONS];
    for (UInt i = 0; i < scope->counting; i++)
        known[i] = NULL;
    for (UInt slot = 0; slot < function->slots.count; slot++) {
        Long count = (Long)node->slots[slot].count;
        const Block *block = count ? function->slots.items[slot] : NULL;
        if (!block)
            continue;
        node->slots[slot].count = 0;
        for (Place *place = block->places; place < block->places + block->place_count; place++) {
            if (place->fragment)
                accounts_charge_place(node, place, count, (Cost){0});
            for (UInt i = 0; !place->fragment && i < scope->counting; i++)
                charge_place(scope->accounts[i], node, &known[i], place, count, (Cost){0});
        }
    }
}

static void drain_edge(Edge *edge)
{
    const Scope *scope = edge->key.callee->key.scope;
    for (UInt i = 0; i < scope->counting; i++)
        charge_edge(scope->accounts[i], edge, (Long)edge->count, (Cost){{(Long)edge->inclusive}}, (Long)edge->examined);
    if (edge->key.stub && edge->count)
        accounts_charge_place(edge->key.caller, &edge->key.site->place, (Long)(edge->count * edge->key.stub),
                              (Cost){0});
    edge->count = edge->inclusive = edge->examined = 0;
}

static void drain_scope(const Scope *scope)
{
    for (Node *node = scope->nodes; node; node = node->next_in_scope)
        drain_node(node);
    for (Edge *edge = scope->edges; edge; edge = edge->next_in_scope)
        if (edge->count || edge->inclusive)
            drain_edge(edge);
}

void account_drain(const Account *account)
{
    for (UInt i = 0; i < account->scopes.count; i++)
        drain_scope(account->scopes.items[i]);
}

/* If tests are the only region, no fragment can open a region, so scopes that count nothing can be skipped. That saves
 * each fork a pass over all of the program's start-up. */
void accounts_drain_all(void)
{
    bool has_only_tests = plan.settings.region_count == 1 && plan.regions[0].kind == KIND_TESTS;
    for (const Scope *scope = all_scopes; scope; scope = scope->next)
        if (scope->counting || !has_only_tests)
            drain_scope(scope);
}

Cost account_totals(const Account *account)
{
    Cost totals = {0};
    for (const Row *row = account->touched; row; row = row->next_touched == row ? NULL : row->next_touched) {
        for (UInt i = 0; !row->key.callee && i < COST_KINDS; i++)
            totals.of[i] += row->cost.of[i];
        if (!row->key.callee && row->key.place)
            totals.of[COST_INSTRUCTIONS] += row->count * row->key.place->count;
    }
    return totals;
}

/* Takes a row out of the account. Returns false once it is empty. */
static bool take_row(Account *account, Row *taken)
{
    Row *row = account->touched;
    if (!row)
        return false;
    account->touched = row->next_touched == row ? NULL : row->next_touched;
    *taken = *row;
    *row = (Row){.key = row->key};
    return true;
}

void account_clear(Account *account)
{
    for (Row row; take_row(account, &row);)
        continue;
    account->on_threads = account->doubtful = account->spun = 0;
}

void account_move(Account *into, Account *from)
{
    for (Row row; take_row(from, &row);) {
        row.key.account = into;
        add(row.key, row.count, &row.cost)->examined += row.examined;
    }
    into->on_threads += from->on_threads;
    into->doubtful += from->doubtful;
    into->spun += from->spun;
    account_clear(from);
}

static UInt write_place(Place *place)
{
    if (place && place->epoch != epoch) {
        PlaceEntry *entry = counts_add(ENTRY_PLACE, sizeof *entry + place->count);
        *entry = (PlaceEntry){place->address - place->function->bias, object_number(place->function), place->count};
        VG_(memcpy)(entry + 1, place->lengths, place->count);
        place->number = ++places_written;
        place->epoch = epoch;
    }
    return place ? place->number : 0;
}

static UInt write_context(Context *context)
{
    if (context && context->epoch != epoch) {
        const Function *function = context->key.function;
        ContextEntry entry = {.address = function->entry ? function->entry - function->bias : 0,
                              .object = object_number(function),
                              .callers = write_context(context->key.callers),
                              .thread = context->key.thread,
                              .is_recursive = context->key.is_recursive,
                              .is_outside = context->key.is_outside};
        *(ContextEntry *)counts_add(ENTRY_CONTEXT, sizeof entry) = entry;
        context->number = ++contexts_written;
        context->epoch = epoch;
    }
    return context ? context->number : 0;
}

void account_write(Account *account, AccountEntry heading)
{
    heading.region = account->region;
    heading.is_inherited = account->is_inherited;
    heading.on_threads = account->on_threads;
    heading.doubtful = account->doubtful;
    heading.spun = account->spun;
    account->on_threads = account->doubtful = account->spun = 0;
    if (account->touched || heading.doubtful)
        *(AccountEntry *)counts_add(ENTRY_ACCOUNT, sizeof heading) = heading;
    for (Row row; take_row(account, &row);) {
        RowEntry entry = {.routine = row.key.routine, .count = row.count, .examined = row.examined};
        Long any = row.count;
        for (UInt i = 0; i < COST_KINDS; i++)
            any |= entry.cost[i] = row.cost.of[i];
        if (!any)
            continue;
        entry.context = write_context(row.key.context);
        entry.callee = write_context(row.key.callee);
        entry.place = write_place(row.key.place);
        *(RowEntry *)counts_add(ENTRY_ROW, sizeof entry) = entry;
    }
}

void accounts_begin_anew(void)
{
    epoch++;
    places_written = contexts_written = 0;
}
