#include "profgrind/scopes.h"

enum { MAX_WORDS = MAX_PLANNED_REGIONS / 64 };

/* A standing that is being worked out. */
typedef union {
    Standing standing;
    char room[sizeof(Standing) + MAX_WORDS * sizeof(Membership)];
} Draft;

typedef struct {
    struct StepKey {
        const Standing *from;
        const RoleSet *roles;
        UWord is_reentry;
    } key;
    const Standing *to;
} KnownStep;

const Standing *first_standing, *handler_standing;
Scope *all_scopes;
static Account *lasting;
static ULong barring_reentry[MAX_WORDS];
static Table standings = {.what = "sets of open regions"};
static Table steps = {"sets of open regions", sizeof(struct StepKey), sizeof(KnownStep), NULL, 0, 0};
static Table lists = {"sets of open calls", sizeof(AccountList), sizeof(AccountList), NULL, 0, 0};
static Table ambients = {"sets of open windows", sizeof(Ambient), sizeof(Ambient), NULL, 0, 0};
static Table scopes = {"sets of open regions", sizeof(struct ScopeKey), sizeof(Scope), NULL, 0, 0};

void scopes_init(void)
{
    static Draft first, in_handler = {.standing.is_in_handler = true};
    standings.key_size = standings.row_size = sizeof(Standing) + plan.words * sizeof(Membership);
    lasting = allocate(plan.settings.region_count * sizeof *lasting);
    for (UInt i = 0; i < plan.settings.region_count; i++) {
        const PlanRegion *region = &plan.regions[i];
        ULong bit = 1ULL << i % 64;
        lasting[i] = (Account){.region = i, .is_timed = region->kind != KIND_CALLS};
        barring_reentry[i / 64] |= region->bars_reentry ? bit : 0;
        in_handler.standing.words[i / 64].armed = first.standing.words[i / 64].armed |= region->has_within ? 0 : bit;
        in_handler.standing.words[i / 64].excluded |= region->kind == KIND_MARKER ? bit : 0;
    }
    first_standing = table_put(&standings, &first, NULL);
    handler_standing = table_put(&standings, &in_handler, NULL);
}

Account *lasting_account(UInt region)
{
    return &lasting[region];
}

const AccountList *account_list(Account *account, const AccountList *rest)
{
    return table_put(&lists, &(AccountList){account, rest}, NULL);
}

static const Standing *take_step(const struct StepKey *step)
{
    Draft draft;
    VG_(memcpy)(&draft, step->from, standings.key_size);
    for (UInt i = 0; i < plan.words; i++) {
        Membership *word = &draft.standing.words[i];
        Roles roles = step->roles->words[i];
        *word =
            membership_enter(membership_bar(*word, step->is_reentry ? roles.member & barring_reentry[i] : 0), roles);
    }
    return table_put(&standings, &draft, NULL);
}

const Standing *standing_enter(const Standing *standing, const RoleSet *roles, bool is_repeat)
{
    if (!roles)
        return standing;
    KnownStep *step = table_put(&steps, &(struct StepKey){standing, roles, is_repeat && standing->is_in_handler}, NULL);
    return step->to ? step->to : (step->to = take_step(&step->key));
}

const Standing *standing_bind(const Standing *standing, Account *account)
{
    Draft draft;
    VG_(memcpy)(&draft, standing, standings.key_size);
    draft.standing.calls = account_list(account, standing->calls);
    return table_put(&standings, &draft, NULL);
}

bool standing_counts(const Standing *standing, UInt region)
{
    return membership_regions(standing->words[region / 64]) >> region % 64 & 1;
}

bool standing_is_inside(const Standing *standing, UInt region)
{
    return standing->words[region / 64].inside >> region % 64 & 1;
}

bool standing_opens(const Standing *caller, const Standing *callee, UInt region)
{
    return membership_opened(caller->words[region / 64], callee->words[region / 64]) >> region % 64 & 1;
}

bool standing_opens_any(const Standing *caller, const Standing *callee)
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
    const Standing *standing = scope->key.standing;
    const Ambient *ambient = scope->key.ambient;
    ULong open[MAX_WORDS] = {0};
    for (const AccountList *list = ambient->open; list; list = list->rest)
        open[list->account->region / 64] |= 1ULL << list->account->region % 64;
    for (UInt i = 0; i < plan.words; i++) {
        Membership word = standing->words[i];
        word.inside |= open[i];
        for (ULong bits = membership_regions(word); bits; bits &= bits - 1) {
            UInt region = 64 * i + __builtin_ctzll(bits);
            Account *account = lasting[region].is_timed || !standing_is_inside(standing, region)
                                   ? account_in(ambient->open, region, NULL)
                                   : account_in(standing->calls, region, &lasting[region]);
            if (account && !account->is_void)
                found[scope->held++] = account;
        }
    }
    scope->accounts = VG_(memcpy)(allocate(scope->held * sizeof *found), found, scope->held * sizeof *found);
    scope->counting = ambient->is_muted ? 0 : scope->held;
}

Scope *scope_of(const Standing *standing, const Ambient *ambient)
{
    bool is_new;
    Scope *scope = table_put(&scopes, &(struct ScopeKey){standing, ambient}, &is_new);
    if (!is_new)
        return scope;
    list_accounts(scope);
    for (UInt i = 0; i < scope->counting; i++)
        if (scope->accounts[i] != &lasting[scope->accounts[i]->region])
            APPEND(scope->accounts[i]->scopes, scope);
    scope->next = all_scopes;
    return all_scopes = scope;
}

Scope *scope_in_part(Scope *scope, const RoleSet *part)
{
    return part ? scope_of(standing_enter(scope->key.standing, part, false), scope->key.ambient) : scope;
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
