/* What each thread waits for, and whom a system call wakes. */
#pragma once

#include "profgrind/frames.h"

typedef enum {
    WAITS_NOT,
    WAKES,          /* it is in a system call that wakes others, and cannot block */
    POLLS,          /* it has given up its turn, and will look again */
    WAITS_ON_LOCK,  /* from here on, it may be blocked */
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
    ThreadId waker;     /* has woken it, so it is about to run; or 0 */
    bool can_time_out;  /* it is in a call that returns 0 if it does */
                        /* Of its last wait for anything but a lock: */
    bool has_waited;    /* there was one, and it was no sleep */
    bool has_timed_out; /* nothing but time ended it */
    ULong ended_at;     /* by its clock */
} Wait;

/* `is_sure` is false for one of several waiters, of which the kernel is likely to choose another. */
typedef void WakeHandler(Thread *woken, bool is_sure);

void waits_init(void);
Wait *wait_of(const Thread *thread);
void waits_begin_thread(const Thread *thread);

/* `on_wake` gets each thread that waits on a futex which the call wakes. */
void waits_before_call(UInt number, const UWord *arguments, WakeHandler *on_wake);
void waits_after_call(SysRes result);
/* The thread runs. A signal may have ended its call unseen. */
void waits_end(void);
/* The kernel wakes those that join it. */
void waits_end_thread(WakeHandler *on_wake);
/* Whether the call writes to a pipe, or the like, that another thread may read. */
bool waits_is_message(UInt number, const UWord *arguments);

static inline bool is_blocked(const Thread *thread)
{
    return wait_of(thread)->kind >= WAITS_ON_LOCK && !wait_of(thread)->waker;
}

/* A thread that runs more than this without a wait is not just on its way to the next. */
enum { BUSY_INSTRUCTIONS = 4000000 };
