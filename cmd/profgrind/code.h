/* The program's code: which function an address is in, and the counters that its translations use.
 *
 * Each function numbers its own counters, its slots. Translated code adds to a slot of the current node, so the current
 * node must always be one of the function that runs. Every way from one function into another must therefore pass
 * through dispatch.h. */
#pragma once

#include "profgrind/plan.h"

typedef struct Function Function;

/* Instructions that follow one another, and have the same roles. */
typedef struct {
    Function *function;
    Addr address;
    UInt count;
    const UChar *lengths;
    const RoleSet *part; /* of an inlined copy or some lines; or NULL */
    UInt number, epoch;  /* in the counts file, if the epoch is that of this process */
} Place;

static inline bool place_excludes(const Place *place)
{
    return place->part && place->part->excludes;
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

/* An instruction that may lead out of its function. */
typedef struct {
    struct SiteKey {
        Function *function;
        Addr address;
        Addr back; /* where a call returns to; 0 for a jump or a return */
    } key;
    UWord slot;     /* holds the edge that it last took. Slot 0 is for a site that keeps none, and stays empty. */
    Addr target;    /* of a call that always leads to the same function of its own file; or 0 */
    bool falls_out; /* `back` is in another function */
    Place place;
} Site;

struct Function {
    const struct Standing *latest; /* of its innermost activation that has made a call, on the running thread */
    const Object *object;          /* NULL for code that is in no file */
    Addr bias, entry;
    const RoleSet *entry_roles, *roles; /* for a call to its entry; and for any other way in */
    bool is_stub;                       /* of the PLT. Its code has no slots, and counts for the site that led to it. */
    bool may_have_laps;                 /* so its blocks are watched; see laps.h */
    LIST(const Block *) slots;          /* NULL for one that is a site's */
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
/* Stand for a caller that is not known. */
extern Function no_function;
extern Site no_site;
/* Where the `tidying` of some object is; or 0. */
extern Addr tidying_entry;

typedef struct {
    Function *function;
    Addr start, end; /* of the range of it that holds the address; both 0 for generated code */
} Whereabouts;

Whereabouts code_locate(Addr address);
/* The same, and quicker if it was asked before. */
Function *code_function_at(Addr address);
const RoleSet *code_part_at(const Function *function, Addr address);
bool code_is_executable(Addr address);
/* Returns whether there was code of a file in that memory. */
bool code_forget(Addr start, SizeT length);

/* Each gives the same one for the same code, however often that is translated. */
const Block *code_block(Function *function, Addr start, const UChar *lengths, UInt count);
Site *code_site(Function *function, Addr address, Addr back, bool keeps_edge);
