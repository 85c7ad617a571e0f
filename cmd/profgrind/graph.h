/* The call graph that the running program adds to.
 *
 * A node is a function in one scope, with a counter for each of the function's slots. An edge is a way from one node to
 * another, with its calls and their inclusive cost. Since a node knows its accounts, the program pays nothing for
 * regions: entering one is taking an edge, like any other call. accounts.h later drains the counters. */
#pragma once

#include "profgrind/code.h"
#include "profgrind/scopes.h"

/* A node's callers, innermost first, as far as `stacks` keeps them. */
typedef struct Chain {
    struct ChainKey {
        Function *function;
        const Standing *standing;
        struct Chain *rest;
    } key;
    UInt length;
    struct Chain *shorter; /* without the outermost, once that is known */
} Chain;

typedef union {
    ULong count;
    struct Edge *edge;
} Slot;

typedef struct Node {
    struct NodeKey {
        Function *function;
        Scope *scope;
        const Standing *outer; /* of the function's nearest activation further up; NULL if this is no recursion */
        Chain *callers;
        Function *borrower; /* has jumped into the middle of the function, whose code counts as its own; or NULL */
    } key;
    Slot *slots;
    UInt capacity;
    struct Node *next_of_function, *next_in_scope;
} Node;

enum {
    EDGE_IS_TAIL = 1,  /* the callee returns in the caller's place */
    EDGE_IS_ENTRY = 2, /* it leads to the function's first instruction */
    EDGE_BORROWS = 4,  /* it is no call: hand-written functions share their ends by such jumps */
};

typedef struct Edge {
    struct EdgeKey {
        Node *caller;
        Site *site;
        Addr back;       /* the return address, if it opens a region; or 0 */
        UInt stub, kind; /* the instructions of the PLT's stub that it passes through; EDGE_IS_... */
        Node *callee;
    } key;
    /* A call may take it without asking if it has this target, and finds `outer` at `callee_latest`. */
    Addr target;
    const Standing *const *callee_latest, *outer;
    /* While the callee runs, the caller's `latest` is the standing at the site. */
    const Standing **caller_latest, *from;
    Addr exit_mask; /* all ones if a return may leave it without asking; or 0 */
    ULong count, inclusive;
    ULong examined; /* this and the next two are for routines.h */
    UChar routine;
    bool has_unmeasured_call;
    bool may_fold;  /* a tail call within a recursion, whose frame the next such call may take over */
    Place *outside; /* the caller that a region's file shows; or NULL */
    struct Edge *next_in_scope;
} Edge;

static inline Function *shown_function(const Node *node)
{
    return node->key.borrower ? node->key.borrower : node->key.function;
}

Node *graph_node(struct NodeKey key);
/* The callers of what `caller` calls, from a site with that standing. Direct recursion adds none, as under callgrind.
 */
Chain *graph_chain(const Node *caller, const Standing *from, const Function *callee);
Edge *graph_edge(struct EdgeKey key);
/* Gives a function's nodes the slots that translation has added. That may move them. */
void graph_fit(Function *function);
/* Addresses may mean other code from now on. */
void graph_forget_targets(void);
