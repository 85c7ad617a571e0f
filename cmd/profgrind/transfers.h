/* A transfer is a call, a jump or a return. This applies one to the shadow stack, provided that it does not switch to
 * another machine stack.
 *
 * Frames are popped according to the stack pointer, so longjmp and exceptions need no special handling. A jump to a
 * function's entry is a tail call. A jump into the middle of another function returns to that function's frame, if it
 * is among the tail callers. Otherwise the jump opens no region, and within one file the code counts as the jumping
 * function's, as under callgrind. */
#pragma once

#include "profgrind/frames.h"

typedef struct {
    Site *site;
    Function *function; /* of the target */
    Addr target, sp;    /* `sp` is a new frame's, or the real one after a return into a function's middle */
    UInt stub;          /* the instructions of a stub that it has just passed through */
    bool is_return;
    bool has_pushed; /* on AArch64, that stub has pushed, as it does for lazy binding */
    bool has_moved;  /* the stack pointer was written in a way that may switch stacks */
} Transfer;

static inline bool is_call(const Transfer *transfer)
{
    return transfer->site->key.back != 0;
}

static inline bool is_jump_within(const Transfer *transfer)
{
    return !is_call(transfer) && !transfer->is_return && transfer->target != transfer->function->entry;
}

/* Returns the edge taken, if the same transfer may take it on the fast path next time; or NULL. */
Edge *transfers_follow(Transfer transfer);
/* Counts a stub's instructions for the site that led to it. The clock has them already. */
void transfers_charge_stub(Site *site, UInt instructions);

/* Pushes the first frames of a run, for code that begins at the transfer's target. `run` must come from VG_(malloc),
 * and is freed when it ends. */
void transfers_begin_run(Run *run, Transfer transfer);
/* Pushes a frame that a suspended fiber kept, in the scope that it has now. */
void transfers_resume_frame(const Frame *kept, Site *site, Extras extras);
/* Pops the top frame, and ends the calls, test step and run that belong to it. */
void transfers_leave(void);

/* The number of the run that gave makecontext a stack whose top is near `sp`; or 0. The stack is then forgotten. */
ULong transfers_maker_of_stack(Addr sp);
/* Whether the program has had any stack but its threads' own and their handlers'. */
extern bool has_fibers;
