/* Each thread's shadow stack: a frame for every call that is open, tail calls included.
 *
 * A thread has a clock, which counts its instructions. A frame adds the time that it was open to its edge, and so to
 * every account of its scope. That is too much for an account that was excluded below the frame, and too little for one
 * that a window opened meanwhile. So a frame whose scope does not continue its caller's leaves the difference in the
 * caller's ledger, and ledgers are handed up at each return. Ordinary calls never have one. */
#pragma once

#include "profgrind/accounts.h"

enum { MAX_FRAMES = 1 << 25 };
/* The stack pointer of a frame whose call was not seen. No return leaves it. */
#define UNKNOWN_SP (~(Addr)0)

/* The frames that lie on one of the program's stacks. A handler's or a fiber's follow those of the stack that it
 * interrupted, or that runs it. */
typedef struct Run {
    enum { RUN_OF_THREAD, RUN_OF_HANDLER, RUN_OF_FIBER } kind;
    struct Run *below;
    UInt first;          /* the index of its first frame */
    Addr low, high;      /* the stack pointer when it was last left, and when it began */
    Site *left_at;       /* where it last switched to a fiber */
    ULong number, maker; /* `maker` is the number of the run that made the fiber */
    Site *pending_below; /* this and the next two are what a handler has interrupted */
    bool was_collecting, was_moving;
} Run;

/* What few frames have. Such a frame has no `exit`. */
typedef struct Extras {
    struct Correction *ledger;
    struct Call *calls; /* of regions, which end with it */
    Run *run;           /* which begins with it */
    Site *binding;      /* the call whose function the loader is looking up in it */
    Step at_exit;
    bool has_errand; /* see errands.h */
} Extras;

typedef struct {
    Addr sp, back; /* at its entry; and where it returns to */
    Addr exit;     /* `back` if such a return only has to pop it; or 0 */
    ULong began;
    Edge *edge;
    const Standing *caller_latest; /* as it was before this call */
    Extras *extras;                /* always NULL above the top */
} Frame;

/* What translated code works with. While that runs, this is kept among the thread's shadow registers. */
typedef struct {
    Slot *slots; /* of the top frame's node */
    ULong clock;
    Frame *top, *limit;
    Addr moved_from;       /* the stack pointer before a write that may have switched stacks; or 0 */
    Site *pending;         /* the call or jump that has led into a stub */
    const Block *deferred; /* ended in a client request or a system call, and is not yet counted */
    UWord has_paused;      /* it has run the instruction by which a loop says that it waits */
    Addr allocator_sp;     /* that of the allocator's frame whose return is awaited; or 0 */
} Cursor;

typedef struct Thread {
    Cursor cursor;
    ThreadId id;
    Frame *frames; /* the first stands for no function */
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
    UInt routine_depths[2]; /* of the last routine that no other had called: one of libc's, and Python's collector */
    UInt last_stub;         /* the instructions of the last block of the PLT that led to another */
} Thread;

/* The one whose frames the functions' `latest` are of. All that follows acts on it. */
extern Thread *self;
/* By valgrind's numbers. Those that are not in use are NULL. */
extern Thread **threads;
extern UInt thread_limit, thread_count;
#define EACH_THREAD(thread) \
    for (Thread **slot_ = threads, *thread; slot_ < threads + thread_limit; slot_++) /* NOLINT */ \
        if (((thread) = *slot_))

void frames_init(void);
/* Makes a thread `self`. */
void frames_choose_thread(ThreadId id);
/* Its stack must be empty. */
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

/* All is read before anything is written, since the compiler must assume that a write changes it. */
static inline void frame_begin(Frame *frame, Edge *edge, Addr sp, Addr back, ULong clock)
{
    const Standing **latest = edge->caller_latest, *before = *latest, *from = edge->from;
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
Edge *frames_edge_to(struct EdgeKey key, Function *function, const Standing *standing);
/* It counts no call. */
Frame *frames_push(Edge *edge, Addr sp, Addr back);
Extras *frame_extras(Frame *frame);
/* Returns what the frame had, with no ledger. */
Extras frames_pop(void);
/* The top frame goes on in another function. It must be the first of its run. */
void frames_replace_top(Function *function);
/* Moves the top frame into the thread's ambient. Those below it follow when they are returned to. */
void frames_follow_ambient(void);
/* Charges what all threads' open frames have cost so far. */
void frames_settle_all(void);

/* For what the clock has counted at a place of the top frame, if the place's part excludes regions. */
void frames_exclude(const Place *place, Long instructions);
/* For what the clock does not count. */
void frames_charge(Place *place, Cost cost);
