/* Splits one file of callgrind's contexts into regions. The file is read twice and never held:
 * graph.c reads who calls whom, membership.c decides what is inside, and split.c copies that out. */
#pragma once

#include "costs/costs.h"

enum { ROLE_MEMBER = 1, ROLE_WITHIN = 2, ROLE_EXCLUDE = 4 };

/* Which stacks belong to a region. */
typedef struct {
    Table roles;
    Name whole_object;            /* all of its functions are members; or NULL */
    const char *excluded_library; /* part of the path of an object that is left out; or NULL */
    bool everything;              /* every stack is inside, unless it is excluded */
    unsigned used_roles;
} Selector;

/* What was measured of a region, in one file or summed over many. A zeroed Tally is empty. */
typedef struct {
    Costs costs;
    Count calls;
    Count recursive_calls; /* those of them that were made while the same function ran further up */
    Count estimated;       /* of the first event, shared out by proportion */
    bool is_upper_bound;   /* a chain was too short to tell whether a call was an outermost one */
    bool ran_uncalled;     /* a member ran with no call to it: as a signal handler, or since before the start */
} Tally;

/* How the file was made, and what to keep of it. */
typedef struct {
    Table named;   /* the symbols that have a role in some selector */
    Table chained; /* the symbols that callgrind gave `chain_depth` callers */
    bool has_whole_object;
    int64_t depth, chain_depth;
    int64_t kept_depth; /* of the stacks in the result */
    Name (*rename)(Name symbol);
    size_t most_chained_contexts; /* in any one file so far */
} Splitter;

typedef enum {
    SPLIT_COSTS,
    SPLIT_CALLS,     /* leaves the tally's costs empty */
    SPLIT_RECURSION, /* only counts the recursive calls of the selector's members, wherever they are */
} SplitKind;

typedef struct {
    const Selector *selector;
    SplitKind kind;
    /* The results: */
    Tally tally;
    bool has_run; /* some instruction of the region did */
} SplitRequest;

Splitter splitter_empty(void);
/* `object` is a real path, or NULL for any. */
void selector_add(Arena *arena, Splitter *splitter, Selector *selector, const char *symbol, const char *object,
                  unsigned role);
/* With no object: the roles that the symbol has in any. */
unsigned selector_roles(const Selector *selector, Name symbol, Name object);

bool split_file(Splitter *splitter, const char *path, SplitRequest *requests, size_t count, Error *error);

/* Adds `from` to `into`. tally_move also empties `from`. */
bool tally_add(Tally *into, const Tally *from, Error *error);
bool tally_move(Tally *into, Tally *from, Error *error);
void tally_release(Tally *tally);
