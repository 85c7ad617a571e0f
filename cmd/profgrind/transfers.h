/* What a call, a jump or a return does to the shadow stack, when it stays on one of the program's stacks.
 *
 * Frames are popped by the stack pointer, so longjmp and exceptions need nothing more. A jump to a function's entry is
 * a tail call. A jump into the middle of another function goes back to its frame, if that is among the tail callers,
 * and otherwise opens no region: within one file, that code counts as the jumping function's, as under callgrind. */
#pragma once

#include "profgrind/frames.h"

typedef struct {
    Site *site;
    Function *function; /* of the target */
    Addr target, sp;    /* `sp` is as a frame of the target would have it, but for a return into a function */
    UInt stub;          /* the instructions of a stub that it has just passed through */
    bool is_return;
    bool has_pushed; /* that stub has, where calls push nothing */
    bool has_moved;  /* the stack pointer was set to some other value on the way */
} Transfer;

static inline bool is_call(const Transfer *transfer)
{
    return transfer->site->key.back != 0;
}

static inline bool is_jump_within(const Transfer *transfer)
{
    return !is_call(transfer) && !transfer->is_return && transfer->target != transfer->function->entry;
}

/* Returns the edge that it took, if the same transfer may take that again without asking; or NULL. */
Edge *transfers_follow(Transfer transfer);
/* Counts a stub's instructions for the site that led to it. The clock has them already. */
void transfers_charge_stub(Site *site, UInt instructions);

/* Pushes the first frames of a run, for code that begins at the transfer's target. The run is of the heap. */
void transfers_begin_run(Run *run, Transfer transfer);
/* Pushes a frame that a suspended fiber kept, in the scope that it has now. */
void transfers_resume_frame(const Frame *kept, Site *site, Extras extras);
/* Pops the top frame, and ends what ends with it. */
void transfers_leave(void);

/* The number of the run that gave makecontext a stack which begins near `sp`; or 0. It is told only once. */
ULong transfers_maker_of_stack(Addr sp);
/* Whether the program has had any stack but its threads' own and their handlers'. */
extern bool has_fibers;
