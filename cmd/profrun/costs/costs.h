/* The one cost model: what a callgrind file holds, whichever engine or tool it came from. It is four tables:
 * functions, the cost of their lines, their calls, and their jumps. The last three refer to a function by its row
 * number.
 *
 * `totals` is always the sum of all functions' self costs. Rows are only added, through costs_add_*, so that holds. */
#pragma once

#include "base/error.h"
#include "base/table.h"
#include "costs/events.h"
#include "symbols/source_frame.h"

typedef struct {
    Name name, file, object;
    Name context;             /* its callers, innermost first, separated by apostrophes; or NULL */
    uint64_t recursion;       /* nonzero for a recursive call of the function */
    const SourceFrame *frame; /* set only if the functions are source functions; see analysis/source.h */
} FunctionKey;

typedef struct {
    FunctionKey key;
    Count self[];
} Function;

/* A place in a function's code. Where code was inlined, `file` is not the function's own. */
typedef struct {
    Name file;
    uint64_t address;
    uint32_t function, line;
    const SourceFrame *frame; /* NULL if it is not known */
} Site;

typedef struct {
    Site site;
    Count self[];
} Line;

typedef struct {
    Site site;
    uint64_t target_address;
    uint32_t callee, target_line;
} CallKey;

/* `count` is 0 for a call that began before the measurement did. */
typedef struct {
    CallKey key;
    Count count;
    Count inclusive[];
} Call;

typedef struct {
    Site site;
    Name target_file;
    uint64_t target_address;
    uint32_t target_line, is_conditional;
} JumpKey;

typedef struct {
    JumpKey key;
    Count taken, executed;
} Jump;

/* A zeroed Costs is empty and has no events yet. */
typedef struct {
    Arena arena;
    Events events;
    Table functions, lines, calls, jumps;
    Count totals[MAX_EVENTS];
    int64_t stack_depth; /* the number of callers that a context may hold; 0 without contexts */
    bool has_addresses;
    bool has_frames, has_inlined_code; /* some site has a source frame; some site is in inlined code */
    bool marks_recursion;              /* whether FunctionKey.recursion can be trusted */
    bool skips_lines;                  /* set by a caller that needs only functions and calls */
    bool omits_calls;                  /* from another tool, so 0 calls means that none were recorded */
    bool has_undefined_names;          /* the file used name numbers that it never defined */
    bool is_sparse;                    /* that of the first event; see EventTraits */
    bool overflowed;
} Costs;

void costs_init(Costs *costs, const Events *events);
void costs_release(Costs *costs);

uint32_t costs_add_function(Costs *costs, const FunctionKey *key);
void costs_add_self(Costs *costs, const Site *site, const Count *self);
void costs_add_call(Costs *costs, const CallKey *key, Count count, const Count *inclusive);
void costs_add_jump(Costs *costs, const Jump *jump);
/* Drops the calls made by functions that have no self cost in the first event. With `keeps_counted_calls`, only those
 * calls whose count is 0 are dropped. */
void costs_drop_idle_callers(Costs *costs, bool keeps_counted_calls);
/* Sets the negative inclusive costs of calls to zero. */
void costs_clamp_calls(Costs *costs);
void costs_zero_event(Costs *costs, size_t event);
/* Keeps only these events, in this order. `costs` must have been loaded with its lines, and must have no jumps. */
void costs_choose_events(Costs *costs, const Events *events);
/* Merges functions: the costs, calls and jumps of function N move to function `destinations[N]`. */
void costs_join_functions(Costs *costs, const uint32_t *destinations);
/* Adds `from` to `into`, which may be zeroed. The events must be the same. */
bool costs_merge(Costs *into, const Costs *from, Error *error);

/* Whether the costs record how often any function was called. */
bool costs_count_calls(const Costs *costs);
/* Whether the costs record who calls whom, so that inclusive costs can be computed. */
static inline bool costs_have_call_graph(const Costs *costs)
{
    return !costs->omits_calls || costs->calls.count;
}

/* Returns `calls`, a count from these costs; or UNKNOWN_CALLS if that count is not the real number of calls. */
static inline Count costs_known_calls(const Costs *costs, Count calls)
{
    return costs->is_sparse || (costs->omits_calls && calls == 0) ? UNKNOWN_CALLS : calls;
}

static inline const Function *costs_function(const Costs *costs, uint32_t function)
{
    return table_row(&costs->functions, function);
}

static inline bool is_inlined_copy(const FunctionKey *key)
{
    return key->frame && key->frame->caller;
}

/* Whether a name is callgrind's stand-in for a function with no symbol. */
bool is_unnamed(const char *name);
