#include "profgrind/returns.h"

#include <stdatomic.h>

#include "pub_tool_threadstate.h"
#include "pub_tool_vkiscnums.h"

#include "profgrind/waits.h"

/* A call that neither sleeps nor returns within about a second is taken for blocked. */
enum { PAUSE_NANOSECONDS = 50000, MAX_PAUSES = 10000 };

typedef struct {
    _Atomic Int task; /* the thread's ID in the kernel, or 0 once the call has returned */
    UInt pauses;      /* that others have made for this call */
} SystemCall;

static SystemCall *calls;
static _Atomic ThreadId highest_id;

void returns_init(void)
{
    calls = allocate(VG_N_THREADS * sizeof *calls);
}

static bool may_not_block(const Thread *thread)
{
    return wait_of(thread)->kind == WAITS_ON_FILE || wait_of(thread)->kind == IS_IN_KERNEL;
}

void returns_expect(void)
{
    if (!may_not_block(self))
        return;
    calls[self->id].task = VG_(gettid)();
    calls[self->id].pauses = 0;
    highest_id = VG_MAX(highest_id, self->id);
}

void returns_note(void)
{
    Int task = highest_id ? VG_(gettid)() : 0;
    for (ThreadId id = 1; id <= highest_id; id++)
        if (calls[id].task == task)
            calls[id].task = 0;
}

/* Whether the kernel says that the task runs, or waits for a disk. Its state follows its name, which is in brackets. */
static bool is_under_way(Int task)
{
    HChar path[64], status[64] = "";
    VG_(sprintf)(path, "/proc/self/task/%d/stat", task);
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (fd < 0)
        return false;
    VG_(read)(fd, status, sizeof status - 1);
    VG_(close)(fd);
    const HChar *name_end = VG_(strrchr)(status, ')');
    return name_end && (name_end[2] == 'R' || name_end[2] == 'D');
}

/* A thread that has returned sleeps too, for the lock. So its own note is read after the kernel's word. */
static bool has_returned(SystemCall *call)
{
    struct vki_timespec pause = {.tv_nsec = PAUSE_NANOSECONDS};
    for (Int task; (task = call->task) && call->pauses < MAX_PAUSES && is_under_way(task); call->pauses++)
        call_system(__NR_nanosleep, (UWord)&pause, 0, 0, 0, 0);
    return !call->task;
}

void returns_find(void)
{
    EACH_THREAD (thread)
        if (thread != self && may_not_block(thread) && is_blocked(thread) && has_returned(&calls[thread->id]))
            wait_of(thread)->waker = thread->id;
}
