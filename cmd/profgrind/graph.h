/* The call graph that the running program adds to.
 *
 * A node is a function in one scope, with a counter for each of the function's slots. An edge leads from one node to
 * another, and holds the number of calls and their inclusive cost. Since a node knows its accounts, regions add no
 * overhead: entering one is taking an edge, like any other call. accounts.h later drains the counters. */
#pragma once

#include "profgrind/code.h"
#include "profgrind/scopes.h"

/* A node's callers, innermost first, as far as `stacks` keeps them. */
typedef struct Chain {
    struct ChainKey {
        Function *function;
        const StackState *state;
        struct Chain *rest;
    } key;
    UInt length;
    struct Chain *shorter; /* the chain without its outermost caller; NULL until needed */
} Chain;

typedef union {
    ULong count;
    struct Edge *edge;
} Slot;

typedef struct Node {
    struct NodeKey {
        Function *function;
        Scope *scope;
        const StackState *outer; /* the state of the function's nearest outer call; NULL unless recursive */
        Chain *callers;
        Function *borrower; /* a function that jumped into the middle of this one, and is charged; or NULL */
    } key;
    Slot *slots;
    UInt capacity;
    struct Node *next_of_function, *next_in_scope;
} Node;

enum {
    EDGE_IS_TAIL = 1,  /* the callee returns in the caller's place */
    EDGE_IS_ENTRY = 2, /* it leads to the function's first instruction */
    EDGE_BORROWS = 4,  /* a jump into another function's middle, as where assembly routines share an ending */
};

typedef struct Edge {
    struct EdgeKey {
        Node *caller;
        Site *site;
        Addr back;       /* the return address, if it opens a region; or 0 */
        UInt stub, kind; /* the instructions of the PLT's stub that it passes through; EDGE_IS_... */
        Node *callee;
    } key;
    /* A call may take the edge on the fast path if it has this target, and `*callee_latest` equals `outer`. */
    Addr target;
    const StackState *const *callee_latest, *outer;
    /* While the callee runs, `*caller_latest` is `from`, the stack state at the site. */
    const StackState **caller_latest, *from;
    Addr exit_mask; /* all ones if a return may take the fast path; or 0 */
    ULong count, inclusive;
    ULong examined; /* this and the next two are for routines.h */
    UChar routine;
    bool has_unmeasured_call;
    bool may_fold;  /* a recursive tail call, whose frame the next such call may reuse */
    Place *outside; /* if the edge opens a region, the calling place that its file shows; or NULL */
    struct Edge *next_in_scope;
} Edge;

static inline Function *shown_function(const Node *node)
{
    return node->key.borrower ? node->key.borrower : node->key.function;
}

Node *graph_node(struct NodeKey key);
/* The chain of callers for a call from `caller`, at a site whose stack state is `from`. Direct recursion adds no
 * caller, as under callgrind. */
Chain *graph_chain(const Node *caller, const StackState *from, const Function *callee);
Edge *graph_edge(struct EdgeKey key);
/* Grows a function's nodes to hold the slots that translation has added. Their slot arrays may move. */
void graph_fit(Function *function);
/* Clears each edge's cached target, since other code may now be mapped at that address. */
void graph_forget_targets(void);
