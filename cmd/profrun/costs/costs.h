/* The one cost model: what a callgrind file holds, whichever engine or tool it came from. */
#pragma once

#include "base/error.h"
#include "base/intern.h"
#include "base/table.h"
#include "base/text.h"

/* Signed, because old Xdebug writes negative costs. */
typedef int64_t Count;

enum { MOST_EVENTS = 32 };

typedef struct {
    Name names[MOST_EVENTS];
    size_t count;
} Events;

typedef struct {
    Name name, file, object;
    Name context;       /* its callers, innermost first, parted by apostrophes; or NULL */
    uint64_t recursion; /* 0 unless it is called again further down its own stack */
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
    Count totals[MOST_EVENTS];
    int64_t stack_depth; /* how deep contexts go; 0 without true stacks */
    bool has_addresses;
    bool marks_recursion; /* whether FunctionKey.recursion can be trusted */
    bool skips_lines;     /* set by a user who needs only functions and calls */
    bool overflowed;
} Costs;

void costs_init(Costs *costs, const Events *events);
void costs_release(Costs *costs);

uint32_t costs_add_function(Costs *costs, const FunctionKey *key);
void costs_add_self(Costs *costs, const Site *site, const Count *self);
void costs_add_call(Costs *costs, const CallKey *key, Count count, const Count *inclusive);
void costs_add_jump(Costs *costs, const Jump *jump);
/* Drops the calls of functions that have no cost of their own in the first event. */
void costs_drop_idle_callers(Costs *costs);
/* Raises the costs of calls that are below zero to zero. */
void costs_clamp_calls(Costs *costs);
/* Adds `from` to `into`, which may be zeroed. The events must be the same. */
bool costs_merge(Costs *into, const Costs *from, Error *error);

static inline const Function *costs_function(const Costs *costs, uint32_t function)
{
    return table_row(&costs->functions, function);
}

/* The event's index, in any letter case; or -1. */
int events_find(const Events *events, const char *name);
bool events_equal(const Events *a, const Events *b);
/* A stray carriage return parts names too: at the end of a written line it would be lost. */
#define EVENT_SEPARATORS " \t\r"
Events events_from(const char *spaced_names);
const char *events_text(Arena *arena, const Events *events);
/* Whether a name is callgrind's stand-in for a function with no symbol. */
bool is_unnamed(const char *name);

/* Sums that cannot wrap. They stop at the ends of the range, where costs_* report an overflow. */
static inline Count count_sum(Count a, Count b)
{
    Count sum;
    if (__builtin_add_overflow(a, b, &sum))
        return b > 0 ? INT64_MAX : INT64_MIN;
    return sum;
}

static inline void counts_add(Count *into, const Count *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        into[i] = count_sum(into[i], from[i]);
}
