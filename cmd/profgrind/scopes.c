#include "profgrind/scopes.h"

enum { MAX_WORDS = MAX_PLANNED_REGIONS / 64 };

/* Room for a stack state that is being built, before it is interned. */
typedef union {
    StackState state;
    char room[sizeof(StackState) + MAX_WORDS * sizeof(Membership)];
} Draft;

typedef struct {
    struct StepKey {
        const StackState *from;
        const RoleSet *roles;
        UWord is_reentry;
    } key;
    const StackState *to;
} KnownStep;

const StackState *first_stack_state, *handler_stack_state;
Scope *all_scopes;
static Account *lasting;
static ULong barring_reentry[MAX_WORDS];
static Table stack_states = {.what = "sets of open regions"};
static Table steps = {"sets of open regions", sizeof(struct StepKey), sizeof(KnownStep), NULL, 0, 0};
static Table lists = {"sets of open calls", sizeof(AccountList), sizeof(AccountList), NULL, 0, 0};
static Table ambients = {"sets of open windows", sizeof(Ambient), sizeof(Ambient), NULL, 0, 0};
static Table scopes = {"sets of open regions", sizeof(struct ScopeKey), sizeof(Scope), NULL, 0, 0};

void scopes_init(void)
{
    static Draft first, in_handler = {.state.is_in_handler = true};
    stack_states.key_size = stack_states.row_size = sizeof(StackState) + plan.words * sizeof(Membership);
    lasting = allocate(plan.settings.region_count * sizeof *lasting);
    for (UInt i = 0; i < plan.settings.region_count; i++) {
        const PlanRegion *region = &plan.regions[i];
        ULong bit = 1ULL << i % 64;
        lasting[i] = (Account){.region = i, .is_timed = region->kind != KIND_CALLS};
        barring_reentry[i / 64] |= region->bars_reentry ? bit : 0;
        in_handler.state.words[i / 64].armed = first.state.words[i / 64].armed |= region->has_within ? 0 : bit;
        in_handler.state.words[i / 64].excluded |= region->kind == KIND_MARKER ? bit : 0;
    }
    first_stack_state = table_put(&stack_states, &first, NULL);
    handler_stack_state = table_put(&stack_states, &in_handler, NULL);
}

Account *lasting_account(UInt region)
{
    return &lasting[region];
}

const AccountList *account_list(Account *account, const AccountList *rest)
{
    return table_put(&lists, &(AccountList){account, rest}, NULL);
}

static const StackState *take_step(const struct StepKey *step)
{
    Draft draft;
    VG_(memcpy)(&draft, step->from, stack_states.key_size);
    for (UInt i = 0; i < plan.words; i++) {
        Membership *word = &draft.state.words[i];
        Roles roles = step->roles->words[i];
        *word =
            membership_enter(membership_bar(*word, step->is_reentry ? roles.member & barring_reentry[i] : 0), roles);
    }
    return table_put(&stack_states, &draft, NULL);
}

const StackState *stack_state_enter(const StackState *state, const RoleSet *roles, bool is_repeat)
{
    if (!roles)
        return state;
    KnownStep *step = table_put(&steps, &(struct StepKey){state, roles, is_repeat && state->is_in_handler}, NULL);
    return step->to ? step->to : (step->to = take_step(&step->key));
}

const StackState *stack_state_bind(const StackState *state, Account *account)
{
    Draft draft;
    VG_(memcpy)(&draft, state, stack_states.key_size);
    draft.state.calls = account_list(account, state->calls);
    return table_put(&stack_states, &draft, NULL);
}

bool stack_state_counts(const StackState *state, UInt region)
{
    return membership_regions(state->words[region / 64]) >> region % 64 & 1;
}

bool stack_state_is_inside(const StackState *state, UInt region)
{
    return state->words[region / 64].inside >> region % 64 & 1;
}

bool stack_state_opens(const StackState *caller, const StackState *callee, UInt region)
{
    return membership_opened(caller->words[region / 64], callee->words[region / 64]) >> region % 64 & 1;
}

bool stack_state_opens_any(const StackState *caller, const StackState *callee)
{
    for (UInt i = 0; caller != callee && i < plan.words; i++)
        if (membership_opened(caller->words[i], callee->words[i]))
            return true;
    return false;
}

const Ambient *ambient_of(Ambient ambient)
{
    return table_put(&ambients, &ambient, NULL);
}

static Account *account_in(const AccountList *list, UInt region, Account *otherwise)
{
    for (; list; list = list->rest)
        if (list->account->region == region)
            return list->account;
    return otherwise;
}

static void list_accounts(Scope *scope)
{
    static Account *found[MAX_PLANNED_REGIONS];
    const StackState *state = scope->key.state;
    const Ambient *ambient = scope->key.ambient;
    ULong open[MAX_WORDS] = {0};
    for (const AccountList *list = ambient->open; list; list = list->rest)
        open[list->account->region / 64] |= 1ULL << list->account->region % 64;
    for (UInt i = 0; i < plan.words; i++) {
        Membership word = state->words[i];
        word.inside |= open[i];
        for (ULong bits = membership_regions(word); bits; bits &= bits - 1) {
            UInt region = 64 * i + __builtin_ctzll(bits);
            Account *account = lasting[region].is_timed || !stack_state_is_inside(state, region)
                                   ? account_in(ambient->open, region, NULL)
                                   : account_in(state->calls, region, &lasting[region]);
            if (account && !account->is_void)
                found[scope->held++] = account;
        }
    }
    scope->accounts = VG_(memcpy)(allocate(scope->held * sizeof *found), found, scope->held * sizeof *found);
    scope->counting = ambient->is_muted ? 0 : scope->held;
}

Scope *scope_of(const StackState *state, const Ambient *ambient)
{
    bool is_new;
    Scope *scope = table_put(&scopes, &(struct ScopeKey){state, ambient}, &is_new);
    if (!is_new)
        return scope;
    list_accounts(scope);
    for (UInt i = 0; i < scope->counting; i++)
        if (scope->accounts[i] != &lasting[scope->accounts[i]->region])
            APPEND(scope->accounts[i]->scopes, scope);
    scope->next = all_scopes;
    return all_scopes = scope;
}

Scope *scope_in_fragment(Scope *scope, const RoleSet *fragment)
{
    return fragment ? scope_of(stack_state_enter(scope->key.state, fragment, false), scope->key.ambient) : scope;
}

Account *scope_account(const Scope *scope, UInt region)
{
    UInt low = 0, high = scope->held;
    while (low < high) {
        UInt middle = (low + high) / 2;
        if (scope->accounts[middle]->region < region)
            low = middle + 1;
        else
            high = middle;
    }
    return low < scope->held && scope->accounts[low]->region == region ? scope->accounts[low] : NULL;
}
