/* What each thread waits for, and whom a system call wakes. */
#pragma once

#include "profgrind/frames.h"

typedef enum {
    WAITS_NOT,
    WAKES,          /* it is in a system call that wakes others, and cannot block */
    POLLS,          /* it has yielded, or run a spin-loop hint */
    WAITS_ON_LOCK,  /* this kind and all later ones may block */
    WAITS_ON_FUTEX, /* for anything but a lock */
    WAITS_ON_FILE,
    SLEEPS,
    IS_IN_KERNEL, /* in any other call */
} WaitKind;

typedef struct {
    WaitKind kind;
    Addr address; /* this and the next are of the futex */
    UInt value;
    ULong number;       /* waits are numbered as they begin */
    ThreadId waker;     /* who has woken it, so that it is about to run: a thread, itself for the kernel, or 0 */
    bool can_time_out;  /* its system call returns 0 on a time-out */
                        /* Of its last wait for anything but a lock: */
    bool has_waited;    /* it has waited on a futex or a file; a sleep does not count */
    bool has_timed_out; /* the wait timed out, or was a sleep */
    ULong ended_at;     /* by the thread's clock */
} Wait;

/* `is_sure` is false for a waiter that the kernel will probably pass over in favour of another. */
typedef void WakeHandler(Thread *woken, bool is_sure);

void waits_init(void);
Wait *wait_of(const Thread *thread);
void waits_begin_thread(const Thread *thread);

/* `on_wake` gets each thread that waits on a futex which the call wakes. */
void waits_before_call(UInt number, const UWord *arguments, WakeHandler *on_wake);
void waits_after_call(SysRes result);
/* Marks the thread as running. A signal may have interrupted its system call without a callback. */
void waits_end(void);
/* When a thread ends, the kernel wakes the threads that join it. */
void waits_end_thread(WakeHandler *on_wake);
/* Whether the call writes to a pipe, or the like, that another thread may read. */
bool waits_is_message(UInt number, const UWord *arguments);
/* Whether the wait on a file that the running thread has just begun may give it such a message. */
bool waits_for_message(UInt number, const UWord *arguments);

static inline bool is_blocked(const Thread *thread)
{
    return wait_of(thread)->kind >= WAITS_ON_LOCK && !wait_of(thread)->waker;
}

/* A thread that runs more instructions than this without waiting is busy, rather than on its way to its next wait. */
enum { BUSY_INSTRUCTIONS = 4000000 };
