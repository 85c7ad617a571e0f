/* Each thread's shadow stack: a frame for every call that is open, tail calls included.
 *
 * Each thread has a clock, which counts its instructions. To settle a frame is to add the instructions since it began
 * to its edge, and so to every account of its scope. That amount is too high for an account that a callee was excluded
 * from, and too low for one whose window opened during the call. So a frame whose accounts differ from its caller's
 * records the difference in the caller's ledger, a list of corrections that passes to the next caller at each return.
 * Ordinary calls have no ledger. */
#pragma once

#include "profgrind/accounts.h"

enum { MAX_FRAMES = 1 << 25 };
/* The stack pointer of a frame whose call was not seen. No return pops such a frame. */
#define UNKNOWN_SP (~(Addr)0)

/* A Run is a sequence of frames that lie on one machine stack: a thread's, a signal handler's or a fiber's. A handler's
 * frames follow those that it interrupted, and a fiber's follow those of the code that runs it. */
typedef struct Run {
    enum { RUN_OF_THREAD, RUN_OF_HANDLER, RUN_OF_FIBER } kind;
    struct Run *below;
    UInt first;          /* the index of its first frame */
    Addr low, high;      /* the stack pointer when it was last left, and when it began */
    Site *left_at;       /* where it last switched to a fiber */
    ULong number, maker; /* `maker` is the number of the run that made the fiber */
    Site *pending_below; /* this and the next two save the state that a handler interrupted */
    bool was_collecting, was_moving;
} Run;

/* Data that few frames need. A frame with extras has an `exit` of 0, so its return takes the slow path. */
typedef struct Extras {
    struct Correction *ledger;
    struct Call *calls; /* the calls of regions that end with this frame */
    Run *run;           /* the run that begins with this frame */
    Site *binding;      /* during lazy binding, the call whose target the loader is looking up */
    Step at_exit;
    bool has_errand; /* see errands.h */
} Extras;

typedef struct {
    Addr sp, back; /* the stack pointer at its entry; and its return address */
    Addr exit;     /* `back` if a return there may take the fast path; or 0 */
    ULong began;
    Edge *edge;
    const StackState *caller_latest; /* as it was before this call */
    Extras *extras;                  /* always NULL above the top */
} Frame;

/* The cursor is the state that translated code reads and writes. While translated code runs, the cursor lives in the
 * thread's shadow registers. */
typedef struct {
    Slot *slots; /* of the top frame's node */
    ULong clock;
    Frame *top, *limit;
    Addr moved_from;       /* the stack pointer before a write that may have switched stacks; or 0 */
    Site *pending;         /* the call or jump that has led into a stub */
    const Block *deferred; /* a block that ended in a client request or system call, not yet counted */
    UWord has_paused;      /* the thread has run a spin-loop hint, such as `pause` */
    Addr allocator_sp;     /* the `sp` of the allocator's frame whose return is awaited; or 0 */
} Cursor;

typedef struct Thread {
    Cursor cursor;
    ThreadId id;
    Frame *frames; /* the first is a placeholder with no function */
    UInt capacity;
    Run *run; /* the top one; NULL until the thread's stack is first looked at */
    const Ambient *ambient;
    ULong ambient_version;
    bool is_collecting;
    bool enters_handler; /* at its next instruction */
    bool has_begun_test;
    struct Call *calls; /* the markers and tests that are open on it */
    struct ThreadMarkers *markers;
    struct TestVisit *test;
    Long system_call_began;
    UInt routine_depths[2]; /* the depth of the last outermost routine: of libc, and Python's collector */
    UInt last_stub;         /* the instructions of the last block of the PLT that led to another */
} Thread;

/* The current thread. Each function's `latest` refers to its frames, and the functions below act on it. */
extern Thread *self;
/* Indexed by valgrind's thread IDs. Unused entries are NULL. */
extern Thread **threads;
extern UInt thread_limit, thread_count;
#define EACH_THREAD(thread) \
    for (Thread **slot_ = threads, *thread; slot_ < threads + thread_limit; slot_++) /* NOLINT */ \
        if (((thread) = *slot_))

void frames_init(void);
/* Makes a thread `self`. */
void frames_choose_thread(ThreadId id);
/* Frees `self`, whose shadow stack must be empty. */
void frames_free_thread(void);

static inline Node *frame_node(const Frame *frame)
{
    return frame->edge->key.callee;
}

static inline Node *top_node(void)
{
    return frame_node(self->cursor.top);
}

static inline Function *frame_function(const Frame *frame)
{
    return frame_node(frame)->key.function;
}

/* Whether one of the top `depth` frames is of a function with that trait. */
bool frames_have_trait(UInt trait, UInt depth);

/* All loads come before the stores, since the compiler must assume that a store may alias them. */
static inline void frame_begin(Frame *frame, Edge *edge, Addr sp, Addr back, ULong clock)
{
    const StackState **latest = edge->caller_latest, *before = *latest, *from = edge->from;
    Addr exit = back & edge->exit_mask;
    frame->sp = sp;
    frame->back = back;
    frame->exit = exit;
    frame->began = clock;
    frame->edge = edge;
    frame->caller_latest = before;
    *latest = from;
}

/* The edge from the top frame to a function. `key` needs neither of its nodes. */
Edge *frames_edge_to(struct EdgeKey key, Function *function, const StackState *state);
/* Does not add to the edge's count of calls. */
Frame *frames_push(Edge *edge, Addr sp, Addr back);
Extras *frame_extras(Frame *frame);
/* Returns the popped frame's extras, with the ledger already settled. */
Extras frames_pop(void);
/* Changes the function of the top frame, which must be the first frame of its run. */
void frames_replace_top(Function *function);
/* Switches the top frame to the thread's current ambient. Its callers switch when control returns to them. */
void frames_follow_ambient(void);
/* Charges what all threads' open frames have cost so far. */
void frames_settle_all(void);

/* Corrects the top frame for instructions that ran in a fragment which some regions exclude. */
void frames_exclude(const Place *place, Long instructions);
/* Charges a cost other than instructions, such as a system call, to a place of the top frame. */
void frames_charge(Place *place, Cost cost);
