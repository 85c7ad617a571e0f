/* Decides to which accounts an instruction is charged.
 *
 * The stack state says which regions' calls are open on the stack, and which regions are excluded. The ambient is the
 * state that does not depend on the stack: which windows, markers and tests are open for the thread, which calls it
 * helps, and whether counting is on. A scope is a stack state together with an ambient. All three are interned, so they
 * compare as pointers. */
#pragma once

#include "profgrind/plan.h"

/* An account collects a region's costs. Each region has one lasting account, for the costs that are certain to be kept.
 * A call that may yet be skipped, or that gets its own file, has a separate account. */
typedef struct Account {
    UInt region;
    bool is_timed;                   /* the ambient opens it, rather than a call on the stack */
    bool is_void;                    /* it discards its costs */
    bool is_inherited;               /* see AccountEntry */
    bool is_tentative;               /* it holds a helper's work, which may turn out not to be the region's */
    bool has_listened;               /* a call or its helper has asked for a message that another thread may send */
    struct Account *owner;           /* for a helper's account, the account of the call that it helps; or NULL */
    Long on_threads, doubtful, spun; /* see AccountEntry */
    struct Row *touched;             /* the rows that have had a cost since it was last emptied */
    LIST(struct Scope *) scopes;
} Account;

typedef struct AccountList {
    Account *account;
    const struct AccountList *rest;
} AccountList;

typedef struct StackState {
    const AccountList *calls; /* a region that is not among these uses its lasting account */
    UWord is_in_handler;
    Membership words[];
} StackState;

typedef struct {
    const AccountList *open;
    UWord thread; /* 0 unless threads are kept apart */
    UWord is_muted;
} Ambient;

typedef struct Scope {
    struct ScopeKey {
        const StackState *state;
        const Ambient *ambient;
    } key;
    Account **accounts;  /* sorted by region, and listed even while the ambient is muted */
    UInt held, counting; /* both are the number of accounts, but `counting` is 0 if muted */
    struct Node *nodes;
    struct Edge *edges; /* that lead to its nodes */
    struct Scope *next;
} Scope;

/* The states in which a thread's stack and a signal handler's stack begin. */
extern const StackState *first_stack_state, *handler_stack_state;
extern Scope *all_scopes;

void scopes_init(void);
Account *lasting_account(UInt region);
const AccountList *account_list(Account *account, const AccountList *rest);

/* `roles` may be NULL. `is_repeat` says that the function is further up the stack already. */
const StackState *stack_state_enter(const StackState *state, const RoleSet *roles, bool is_repeat);
/* Returns the state in which the region's open call is charged to that account. */
const StackState *stack_state_bind(const StackState *state, Account *account);
bool stack_state_counts(const StackState *state, UInt region);
/* Like stack_state_counts, but ignores `exclude`. */
bool stack_state_is_inside(const StackState *state, UInt region);
bool stack_state_opens(const StackState *caller, const StackState *callee, UInt region);
bool stack_state_opens_any(const StackState *caller, const StackState *callee);

const Ambient *ambient_of(Ambient ambient);
Scope *scope_of(const StackState *state, const Ambient *ambient);
/* The scope of a fragment's code. `fragment` may be NULL. */
Scope *scope_in_fragment(Scope *scope, const RoleSet *fragment);
/* NULL if the scope has no account of that region. */
Account *scope_account(const Scope *scope, UInt region);

static inline bool scope_holds(const Scope *scope, const Account *account)
{
    return scope_account(scope, account->region) == account;
}

static inline bool scope_counts(const Scope *scope, const Account *account)
{
    return scope->counting && scope_holds(scope, account);
}
