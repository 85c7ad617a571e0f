#include "profgrind/waits.h"

#include "pub_tool_threadstate.h"
#include "pub_tool_vkiscnums.h"

/* How far down the stack the function that takes a lock may be from the system call. */
enum { LOCKING_DEPTH = 4 };
/* valgrind's headers lack these. */
enum { NR_EPOLL_PWAIT2 = 441, PEER_CREDENTIALS = 17 };

static Wait *waits;
static ULong waits_begun;

void waits_init(void)
{
    waits = allocate(VG_N_THREADS * sizeof *waits);
}

Wait *wait_of(const Thread *thread)
{
    return &waits[thread->id];
}

void waits_begin_thread(const Thread *thread)
{
    *wait_of(thread) = (Wait){0};
}

static bool is_on_futex(const Wait *wait)
{
    return wait->kind == WAITS_ON_LOCK || wait->kind == WAITS_ON_FUTEX;
}

/* The thread that has waited longest on that futex, and is not yet woken. */
static Thread *oldest_waiter(Addr address)
{
    Thread *oldest = NULL;
    EACH_THREAD (thread) {
        const Wait *wait = wait_of(thread);
        if (is_on_futex(wait) && wait->address == address && !wait->waker &&
            (!oldest || wait->number < wait_of(oldest)->number))
            oldest = thread;
    }
    return oldest;
}

static void wake(Addr address, UInt count, WakeHandler *on_wake)
{
    Thread *oldest;
    for (; count > 0 && count < thread_count && (oldest = oldest_waiter(address)); count--) {
        wait_of(oldest)->waker = self->id;
        on_wake(oldest, true);
    }
    bool wakes_all = count >= thread_count;
    EACH_THREAD (thread) {
        Wait *wait = wait_of(thread);
        if (!is_on_futex(wait) || wait->address != address || wait->waker)
            continue;
        wait->waker = wakes_all ? self->id : 0;
        on_wake(thread, wakes_all);
    }
}

static WaitKind follow_futex(const UWord *arguments, WakeHandler *on_wake)
{
    Wait *wait = wait_of(self);
    UInt value;
    switch (arguments[1] & ~(VKI_FUTEX_PRIVATE_FLAG | VKI_FUTEX_CLOCK_REALTIME) & 0xffffffff) {
    case VKI_FUTEX_WAIT:
    case VKI_FUTEX_WAIT_BITSET:
        if (!read_program(arguments[0], &value, sizeof value) || value != (UInt)arguments[2])
            return WAITS_NOT;
        wait->address = arguments[0];
        wait->value = value;
        wait->number = ++waits_begun;
        return frames_have_trait(WAITS_FOR_LOCK, LOCKING_DEPTH) ? WAITS_ON_LOCK : WAITS_ON_FUTEX;
    case VKI_FUTEX_WAKE:
    case VKI_FUTEX_WAKE_BITSET:
    case VKI_FUTEX_WAKE_OP:
    case VKI_FUTEX_REQUEUE:
    case VKI_FUTEX_CMP_REQUEUE:
        wake(arguments[0], (UInt)arguments[2], on_wake);
        return WAKES;
    default:
        return IS_IN_KERNEL;
    }
}

static WaitKind kind_of_call(UInt number)
{
    wait_of(self)->can_time_out = false;
    switch (number) {
#ifdef __NR_poll
    case __NR_poll:
    case __NR_select:
    case __NR_epoll_wait:
#endif
    case __NR_ppoll:
    case __NR_pselect6:
    case __NR_epoll_pwait:
    case NR_EPOLL_PWAIT2:
        wait_of(self)->can_time_out = true;
        return WAITS_ON_FILE;
    case __NR_read:
    case __NR_readv:
    case __NR_recvfrom:
    case __NR_recvmsg:
    case __NR_accept:
    case __NR_accept4:
        return WAITS_ON_FILE;
    case __NR_nanosleep:
    case __NR_clock_nanosleep:
        return SLEEPS;
    case __NR_sched_yield:
        return POLLS;
    default:
        return IS_IN_KERNEL;
    }
}

void waits_before_call(UInt number, const UWord *arguments, WakeHandler *on_wake)
{
    wait_of(self)->kind = number == __NR_futex ? follow_futex(arguments, on_wake) : kind_of_call(number);
}

/* The kernel has woken this thread, instead of the older waiter that was expected. So that waiter is still blocked. */
static void take_over_wake(const Wait *own)
{
    EACH_THREAD (thread) {
        Wait *wait = wait_of(thread);
        if (is_on_futex(wait) && wait->address == own->address && wait->waker) {
            wait->waker = 0;
            return;
        }
    }
}

void waits_after_call(SysRes result)
{
    Wait *wait = wait_of(self);
    if (is_on_futex(wait) && !wait->waker && !sr_isError(result))
        take_over_wake(wait);
    if (wait->kind == WAITS_ON_FUTEX || wait->kind == WAITS_ON_FILE || wait->kind == SLEEPS) {
        wait->has_timed_out = wait->kind == SLEEPS || (sr_isError(result) ? sr_Err(result) == TIMED_OUT
                                                                          : wait->kind == WAITS_ON_FILE &&
                                                                                wait->can_time_out && !sr_Res(result));
        wait->has_waited |= wait->kind != SLEEPS;
        wait->ended_at = self->cursor.clock;
    }
    waits_end();
}

void waits_end(void)
{
    wait_of(self)->kind = WAITS_NOT;
    wait_of(self)->waker = 0;
}

/* A thread that joins another waits on a futex that holds the other thread's ID. */
void waits_end_thread(WakeHandler *on_wake)
{
    UInt number = VG_(gettid)();
    EACH_THREAD (thread)
        if (wait_of(thread)->kind == WAITS_ON_FUTEX && wait_of(thread)->value == number)
            wake(wait_of(thread)->address, 1, on_wake);
}

static bool has_peer_in_process(Int socket)
{
    struct {
        Int pid, user, group;
    } peer = {0};
    UInt size = sizeof peer;
    call_system(__NR_getsockopt, socket, VKI_SOL_SOCKET, PEER_CREDENTIALS, (UWord)&peer, (UWord)&size);
    return peer.pid == VG_(getpid)();
}

/* An eventfd is a file of no type. */
static bool carries_messages(Int fd)
{
    enum { STANDARD_STREAMS = 3 };
    struct vg_stat status;
    if (fd < STANDARD_STREAMS || VG_(fstat)(fd, &status) != 0)
        return false;
    return VKI_S_ISFIFO(status.mode) || !(status.mode & VKI_S_IFMT) ||
           (VKI_S_ISSOCK(status.mode) && has_peer_in_process(fd));
}

bool waits_is_message(UInt number, const UWord *arguments)
{
    return (number == __NR_write || number == __NR_writev || number == __NR_sendto || number == __NR_sendmsg) &&
           carries_messages((Int)arguments[0]);
}

static bool polls_for_message(Addr list, UWord count)
{
    struct vki_pollfd polled;
    for (UWord i = 0; i < count && read_program(list + i * sizeof polled, &polled, sizeof polled); i++)
        if (carries_messages(polled.fd))
            return true;
    return false;
}

/* Any set of files but a short list of poll's is taken to hold a pipe, since looking would cost too much. */
bool waits_for_message(UInt number, const UWord *arguments)
{
    enum { SHORT_LIST = 16 };
    bool is_poll = number == __NR_ppoll;
#ifdef __NR_poll
    is_poll |= number == __NR_poll;
#endif
    if (is_poll && arguments[1] <= SHORT_LIST)
        return polls_for_message(arguments[0], arguments[1]);
    return wait_of(self)->can_time_out || carries_messages((Int)arguments[0]);
}
