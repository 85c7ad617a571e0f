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
    Name context;             /* its callers, innermost first, parted by apostrophes; or NULL */
    uint64_t recursion;       /* 0 unless it is called again further down its own stack */
    const SourceFrame *frame; /* only where functions are those of the source; see analysis/source.h */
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
    int64_t stack_depth; /* how deep contexts go; 0 without true stacks */
    bool has_addresses;
    bool has_frames, has_inlined_code; /* some site has a frame; one with a caller */
    bool marks_recursion;              /* whether FunctionKey.recursion can be trusted */
    bool skips_lines;                  /* set by a user who needs only functions and calls */
    bool omits_calls;                  /* another tool wrote it, so a count of 0 calls means that none were recorded */
    bool has_undefined_names;          /* its file used numbers that it gave no name */
    bool is_sparse;                    /* as its first event is */
    bool overflowed;
} Costs;

void costs_init(Costs *costs, const Events *events);
void costs_release(Costs *costs);

uint32_t costs_add_function(Costs *costs, const FunctionKey *key);
void costs_add_self(Costs *costs, const Site *site, const Count *self);
void costs_add_call(Costs *costs, const CallKey *key, Count count, const Count *inclusive);
void costs_add_jump(Costs *costs, const Jump *jump);
/* Drops the calls of functions that have no cost of their own in the first event; or only those with no count. */
void costs_drop_idle_callers(Costs *costs, bool keeps_counted_calls);
/* Raises the costs of calls that are below zero to zero. */
void costs_clamp_calls(Costs *costs);
void costs_zero_event(Costs *costs, size_t event);
/* Leaves only these of its events, in this order. It must have its lines, and no jumps. */
void costs_choose_events(Costs *costs, const Events *events);
/* Moves all that each function has to the one whose number `heirs` gives for it. */
void costs_join_functions(Costs *costs, const uint32_t *heirs);
/* Adds `from` to `into`, which may be zeroed. The events must be the same. */
bool costs_merge(Costs *into, const Costs *from, Error *error);

/* Whether it knows how often any function was called. */
bool costs_count_calls(const Costs *costs);
/* Whether it knows who calls whom, and so what a function costs with all that it calls. */
static inline bool costs_have_call_graph(const Costs *costs)
{
    return !costs->omits_calls || costs->calls.count;
}

/* A count of calls in these costs, or UNKNOWN_CALLS if that is what it stands for. */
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
