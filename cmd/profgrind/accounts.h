/* Turns the graph's counters into an account's rows: its costs by context and place, in the form that profrun reads. To
 * drain a counter is to add it to the rows and zero it. The counters lack the inclusive cost of open frames until
 * frames_settle_all has added it. */
#pragma once

#include "profgrind/graph.h"

typedef struct {
    Long of[COST_KINDS];
} Cost;

/* Charges `count` executions of a place, plus `cost`, to every account that counts the place. */
void accounts_charge_place(const Node *node, Place *place, Long count, Cost cost);
/* Charges only `cost`, to one account. */
void account_charge_place(Account *account, const Node *node, Place *place, Cost cost);
void account_charge_edge(Account *account, const Edge *edge, Long count, Cost cost);
void account_add_call(Account *account, UWord thread);

/* Drains all counters that hold costs of the account, which must not be a lasting account. */
void account_drain(const Account *account);
void accounts_drain_all(void);
/* Covers only the costs that have been drained. */
Cost account_totals(const Account *account);
/* Each of the next three leaves its source account empty. */
void account_clear(Account *account);
void account_move(Account *into, Account *from);
/* `heading` needs only `call` and `is_held`. */
void account_write(Account *account, AccountEntry heading);
/* Makes the places and contexts be written again after a fork, since profrun numbers them per process. */
void accounts_begin_anew(void);
