/* An account's rows: its costs by context and place, as profrun gets them. The graph's counters are drained into them.
 * The inclusive cost of open frames is in those counters only once frames.h has settled them. */
#pragma once

#include "profgrind/graph.h"

typedef struct {
    Long of[COST_KINDS];
} Cost;

/* `count` runs of a place, and other costs of it, in every account that has it. */
void accounts_charge_place(const Node *node, Place *place, Long count, Cost cost);
/* The same for one account, and with no runs. */
void account_charge_place(Account *account, const Node *node, Place *place, Cost cost);
void account_charge_edge(Account *account, const Edge *edge, Long count, Cost cost);
void account_add_call(Account *account, UWord thread);

/* Drains all counters that hold costs of an account which is not a lasting one. */
void account_drain(const Account *account);
void accounts_drain_all(void);
/* Of what has been drained. */
Cost account_totals(const Account *account);
/* Each of these empties the account. */
void account_clear(Account *account);
void account_move(Account *into, Account *from);
/* `heading` needs only `call` and `is_held`. */
void account_write(Account *account, AccountEntry heading);
/* The process is a new one to profrun, which knows none of its places and contexts. */
void accounts_begin_anew(void);
