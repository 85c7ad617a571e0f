/* Where calls and tail calls go, from the machine code of the files that a run has loaded. A tail call is a jump that
 * leaves a function for good, so that the function is no longer on the stack while its callee runs.
 *
 * A jump counts only if the unwinding table says that its function's frame is gone there, which rules out the jumps of
 * a `switch`. */
#pragma once

#include "base/table.h"
#include "symbols/entries.h"
#include "symbols/function_index.h"

typedef struct {
    const RealFunction *function; /* NULL if it is not known */
    const char *import;           /* the name that the loader looked up; or NULL */
    bool is_pointer;              /* only the running program knows */
} Destination;
typedef VECTOR(Destination) Destinations;

typedef struct {
    Location from;
    Destination to;
} TailCall;
typedef VECTOR(TailCall) TailCalls;

typedef struct ObjectBranches ObjectBranches;

/* A zeroed one is ready. All that it returns lasts until it is closed. */
typedef struct {
    Arena arena;
    VECTOR(ObjectBranches *) objects;
    Table functions;
} BranchFinder;

/* Imports are looked up in the objects that were added, in that order. */
void branches_add_object(BranchFinder *finder, const Object *object);
/* NULL past the last. */
const Object *branches_nth_object(const BranchFinder *finder, size_t index);
void branches_close(BranchFinder *finder);

FunctionIndex branches_functions(BranchFinder *finder, const Object *object);
const RealFunction *branches_function_at(BranchFinder *finder, Location location);
/* Of the call that returns to an address. */
Destination branches_called_before(BranchFinder *finder, Location return_address);
/* Of a call to an address, which may be that of a stub in the PLT. */
Destination branches_called_at(BranchFinder *finder, Location target);
/* Of a call through the pointer at an address. Only one that the program cannot change is known. */
Destination branches_through_slot(BranchFinder *finder, const Object *object, uint64_t slot);
Destination branches_of_import(BranchFinder *finder, const char *import);
Destination branches_jumped_to(BranchFinder *finder, Location jump);
TailCalls branches_tail_calls(BranchFinder *finder, const RealFunction *function);
/* Of the pointers that the loader puts into the program's own data, such as tables of virtual functions. */
Destinations branches_stored_pointers(Arena *arena, BranchFinder *finder, const Object *object);
