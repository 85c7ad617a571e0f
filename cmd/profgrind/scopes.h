/* To which accounts an instruction is charged.
 *
 * Two things decide that. The standing is what the stack says: which regions' calls are open on it, and which are
 * excluded. The ambient is what the moment says: which windows, markers and tests are open for the thread, which calls
 * it helps, and whether counting is switched on. A scope is the two together. All three are interned, so they compare
 * as pointers. */
#pragma once

#include "profgrind/plan.h"

/* Where a region's costs are kept: all of them, or those of one call whose fate is not yet known. */
typedef struct Account {
    UInt region;
    bool is_timed;                   /* it is opened by the ambient */
    bool is_void;                    /* it takes nothing */
    bool is_inherited;               /* see AccountEntry */
    bool is_tentative;               /* it is a helper's, whose work may turn out not to be the region's */
    struct Account *owner;           /* if it is a helper's, the caller's; or NULL */
    Long on_threads, doubtful, spun; /* see AccountEntry */
    struct Row *touched;             /* the rows that have had a cost since it was last emptied */
    LIST(struct Scope *) scopes;
} Account;

typedef struct AccountList {
    Account *account;
    const struct AccountList *rest;
} AccountList;

typedef struct Standing {
    const AccountList *calls; /* a region that is not among these uses its lasting account */
    UWord is_in_handler;
    Membership words[];
} Standing;

typedef struct {
    const AccountList *open;
    UWord thread; /* 0 unless threads are kept apart */
    UWord is_muted;
} Ambient;

typedef struct Scope {
    struct ScopeKey {
        const Standing *standing;
        const Ambient *ambient;
    } key;
    Account **accounts;  /* by region. They are held even while the ambient is muted. */
    UInt held, counting; /* how many; the second is 0 if muted */
    struct Node *nodes;
    struct Edge *edges; /* that lead to its nodes */
    struct Scope *next;
} Scope;

/* At the bottom of a thread's stack, and at the bottom of a signal handler's. */
extern const Standing *first_standing, *handler_standing;
extern Scope *all_scopes;

void scopes_init(void);
Account *lasting_account(UInt region);
const AccountList *account_list(Account *account, const AccountList *rest);

/* `roles` may be NULL. `is_repeat` says that the function is further up the stack already. */
const Standing *standing_enter(const Standing *standing, const RoleSet *roles, bool is_repeat);
/* The region's call is charged to that account. */
const Standing *standing_bind(const Standing *standing, Account *account);
bool standing_counts(const Standing *standing, UInt region);
/* The same, or it would but for `exclude`. */
bool standing_is_inside(const Standing *standing, UInt region);
bool standing_opens(const Standing *caller, const Standing *callee, UInt region);
bool standing_opens_any(const Standing *caller, const Standing *callee);

const Ambient *ambient_of(Ambient ambient);
Scope *scope_of(const Standing *standing, const Ambient *ambient);
/* For the code of a part, which may be NULL. */
Scope *scope_in_part(Scope *scope, const RoleSet *part);
/* NULL if it has none of that region. */
Account *scope_account(const Scope *scope, UInt region);

static inline bool scope_holds(const Scope *scope, const Account *account)
{
    return scope_account(scope, account->region) == account;
}

static inline bool scope_counts(const Scope *scope, const Account *account)
{
    return scope->counting && scope_holds(scope, account);
}
