/* The program's code: which function an address is in, and the counters that its translations use.
 *
 * Each function numbers its own counters, which are called slots. Translated code adds to a slot of the current node
 * (see graph.h), so that node must always belong to the running function. Every transfer of control between functions
 * must therefore go through dispatch.h.
 *
 * A fragment is all of one function's code that has the same roles, such as an inlined copy or the lines that a region
 * names. */
#pragma once

#include "profgrind/plan.h"

typedef struct Function Function;

/* A place is a sequence of consecutive instructions that have the same roles. */
typedef struct {
    Function *function;
    Addr address;
    UInt count;
    const UChar *lengths;
    const RoleSet *fragment; /* the roles of its inlined copy or lines; or NULL */
    UInt number, epoch;      /* its number in the counts file, valid if `epoch` is this process's */
} Place;

static inline bool place_excludes(const Place *place)
{
    return place->fragment && place->fragment->excludes;
}

/* Instructions that run together, and share a counter. */
typedef struct {
    struct BlockKey {
        Function *function;
        Addr start, end;
        UWord instructions;
    } key;
    UInt slot, place_count;
    Place *places;
} Block;

/* A site is an instruction that may transfer control out of its function. */
typedef struct {
    struct SiteKey {
        Function *function;
        Addr address;
        Addr back;   /* where a call returns to; 0 for a jump or a return */
        Addr target; /* only for a site from code_direct_site; or 0 */
    } key;
    UWord slot;     /* caches the edge last taken; 0, an always empty slot, if the site caches none */
    bool falls_out; /* `back` is in another function */
    Place place;
} Site;

struct Function {
    const struct StackState *latest; /* the stack state of its innermost call that has a callee, on this thread */
    const Object *object;            /* NULL for code that is in no file */
    Addr bias, entry;
    const RoleSet *entry_roles, *roles; /* when entered at `entry`; and when entered anywhere else */
    bool is_stub;                       /* PLT code has no slots, and counts for the site that led to it */
    bool may_have_laps;                 /* so its blocks are watched; see laps.h */
    LIST(const Block *) slots;          /* NULL for a slot that caches a site's edge */
    struct Node *nodes;
};

static inline bool function_is(const Function *function, UInt trait)
{
    return function->entry_roles && (function->entry_roles->plan.traits & trait);
}

static inline UInt object_number(const Function *function)
{
    return function->object ? function->object->number : 0;
}

/* All code that is in no file, such as a JIT's, is one function. */
extern Function generated_code;
/* Placeholders for an unknown caller. */
extern Function no_function;
extern Site no_site;
/* The run-time address of valgrind's freeres wrapper (see PlanCode); or 0. */
extern Addr freeres_entry;

typedef struct {
    Function *function;
    Addr start, end; /* of the function's range that holds the address; both 0 for generated code */
} CodeRange;

CodeRange code_locate(Addr address);
/* Finds only the function, through a cache. */
Function *code_function_at(Addr address);
const RoleSet *code_fragment_at(const Function *function, Addr address);
bool code_is_executable(Addr address);
/* Forgets the code in memory that is being unmapped or replaced. Returns whether any of it was from a file. */
bool code_forget(Addr start, SizeT length);

/* Both return the same pointer for the same code, however often valgrind translates it. */
const Block *code_block(Function *function, Addr start, const UChar *lengths, UInt count);
Site *code_site(Function *function, Addr address, Addr back, bool keeps_edge);
/* A call whose target is a constant in the same file, so that its cached edge needs no check. valgrind may find a
 * different constant for an indirect call in each block that leads to it, so each target has a site of its own. */
Site *code_direct_site(Function *function, Addr address, Addr back, Addr target);
