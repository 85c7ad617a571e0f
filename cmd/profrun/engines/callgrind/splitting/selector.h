/* Says which stacks belong to a region, by giving functions roles. A member opens the region; a `within` function must
 * be above a member for that to count; an excluded function closes it. One function may have several roles. A fragment
 * of a function, such as an inlined copy, may be a member or be excluded too. */
#pragma once

#include "base/intern.h"
#include "base/table.h"
#include "engines/callgrind/splitting/fragments.h"
#include "symbols/loaded.h"

enum { ROLE_MEMBER = 1, ROLE_WITHIN = 2, ROLE_EXCLUDE = 4 };

/* Which stacks belong to a region. */
typedef struct {
    Table roles;
    Name whole_object;               /* all of its functions are members; or NULL */
    const char *excluded_library;    /* part of the path of an object that is left out; or NULL */
    bool everything;                 /* every stack is inside, unless it is excluded */
    size_t member_set, excluded_set; /* their numbers among the splitter's sets of spans, or 0 */
    unsigned used_roles;
} Selector;

/* How a run's dumps were made, and what to keep of them. All its regions share one. */
typedef struct {
    Table named;   /* the symbols that have a role in some selector */
    Table chained; /* the symbols that callgrind gave `chain_depth` callers */
    Fragments fragments;
    bool has_whole_object;
    bool drops_addresses; /* the dumps have addresses only to find fragments and source frames */
    int64_t depth, chain_depth;
    int64_t kept_depth; /* of the stacks in the result */
    Name (*rename)(Name symbol);
    LoadedObjects *loaded;       /* for a look at the code; may be NULL */
    size_t max_chained_contexts; /* in any one file so far */
} Splitter;

Splitter splitter_empty(void);
/* `object` is a real path, or NULL for any. */
void selector_add(Arena *arena, Splitter *splitter, Selector *selector, const char *symbol, const char *object,
                  unsigned role);
void selector_add_spans(Arena *arena, Splitter *splitter, Selector *selector, const Spans *members,
                        const Spans *excluded);
/* The roles of the fragment with this label. */
unsigned selector_fragment_roles(const Selector *selector, Name label);
/* With a NULL object, returns the roles that the symbol has in any object. */
unsigned selector_roles(const Selector *selector, Name symbol, Name object);
/* A table of the Names that have a role in the selector. */
Table selector_symbols(Arena *arena, const Selector *selector);
