/* Costs summed by function, file or object, with inclusive costs that are right under recursion. No inclusive cost
 * is below the item's self cost or above the total. A summary points into its Costs, which must outlive it. */
#pragma once

#include "costs/costs.h"

/* `summarise` takes the first three. For the others, see source.h and own_lines.h. */
typedef enum { BY_FUNCTION, BY_FILE, BY_OBJECT, BY_SOURCE, BY_OWN } Grouping;

typedef struct {
    Name name, file, object;
    Count calls;
    Count *self, *inclusive;
    bool is_upper_bound;      /* `inclusive` is a bound: the item is in a cycle with unmarked recursion */
    bool is_outside;          /* it only calls into the region */
    bool has_copies, is_real; /* it has inlined copies; it has code that is not inlined */
    uint32_t first_edge, edge_count;
    uint32_t cycle; /* the same for all items that call one another */
} Item;

/* All calls from one item to another. A call that is made while its callee is already running has no cost here, since
 * the outer call includes it. So the edges to an item add up to its inclusive cost. */
typedef struct {
    uint32_t caller, callee;
    Count count;
    Count *inclusive;
    bool is_inlined;     /* then it has no count */
    bool is_recursive;   /* some of the calls are, or may be, made while the callee is running */
    bool is_upper_bound; /* the file does not say which those are, so their cost is counted again */
} Edge;

typedef struct {
    const Costs *costs;
    VECTOR(Item) items;
    VECTOR(Edge) edges; /* by caller */
    uint32_t *item_of;  /* for each function of `costs` */
    bool trusts_marks;  /* whether FunctionKey.recursion says which calls are recursive */
} Summary;

Summary summarise(Arena *arena, const Costs *costs, Grouping grouping);
/* For a region of inlined code: marks as outside each host that is not called in the region and has no cost there. */
void summary_put_hosts_outside(Summary *summary);
/* Whether a call is known to be made while its callee is already running. */
bool summary_call_is_nested(const Summary *summary, const Call *call);
/* Whether calls between two items may be nested in that way although the file does not mark them. */
bool summary_calls_may_nest(const Summary *summary, uint32_t caller, uint32_t callee);

/* The items that are not outside, by falling `values`; there is one for each item. */
typedef VECTOR(const Item *) Ranking;
Ranking summary_ranked(Arena *arena, const Summary *summary, const double *values);
/* By falling self cost of one event. */
Ranking summary_by_self(Arena *arena, const Summary *summary, size_t event);
