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
    bool is_pointer;              /* the branch is indirect, so its target is known only at run time */
} Destination;
typedef VECTOR(Destination) Destinations;

typedef struct {
    Location from;
    Destination to;
} TailCall;
typedef VECTOR(TailCall) TailCalls;

typedef struct ObjectBranches ObjectBranches;

/* A zeroed BranchFinder is ready for use. Its results are valid until branches_close. */
typedef struct {
    Arena arena;
    VECTOR(ObjectBranches *) objects;
    Table functions;
} BranchFinder;

/* Imports are looked up in the objects that were added, in that order. */
void branches_add_object(BranchFinder *finder, const Object *object);
/* NULL if `index` is past the last object. */
const Object *branches_nth_object(const BranchFinder *finder, size_t index);
void branches_close(BranchFinder *finder);

FunctionIndex branches_functions(BranchFinder *finder, const Object *object);
const RealFunction *branches_function_at(BranchFinder *finder, Location location);
/* The destination of the call that returns to an address. */
Destination branches_called_before(BranchFinder *finder, Location return_address);
/* The destination of a call to an address, which may be that of a PLT stub. */
Destination branches_called_at(BranchFinder *finder, Location target);
/* The destination of a call through the pointer at `slot`. It is known only for a slot in the GOT, which the program
 * does not change. */
Destination branches_through_slot(BranchFinder *finder, const Object *object, uint64_t slot);
Destination branches_of_import(BranchFinder *finder, const char *import);
Destination branches_jumped_to(BranchFinder *finder, Location jump);
TailCalls branches_tail_calls(BranchFinder *finder, const RealFunction *function);
/* The destinations of the pointers that the loader writes into the program's data, such as vtables. */
Destinations branches_stored_pointers(Arena *arena, BranchFinder *finder, const Object *object);
