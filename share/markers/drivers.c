/* How each engine is told that the open markers have changed. */
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "internal.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are glibc's and the compilers' */
extern void moncontrol(int on) __attribute__((weak));
extern void __cyg_profile_func_enter(void *function, void *caller) __attribute__((weak));
extern void __cyg_profile_func_exit(void *function, void *caller) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier) */
#pragma weak dlsym

static void (*tell_xray)(uint64_t markers);
static int events_fd = -1;

INLINE void collect(Thread *thread, bool on)
{
    if (thread->is_collecting != on)
        toggle_collection(thread);
}

/* Asks for a dump, which ends the costs so far. Its label tells profrun which markers are open from now on. */
INLINE void announce(Thread *thread, uint64_t markers)
{
    char label[] = PROFRUN_REQUEST_MARKERS "0123456789abcdef";
    for (size_t i = 0; i < 16; i++)
        label[sizeof label - 2 - i] = "0123456789abcdef"[markers >> 4 * i & 15];
    client_request(VG_USERREQ__DUMP_STATS_AT, label);
    thread->announced = markers;
}

/* callgrind counts calls even while collection is off. So the first changes each get a dump, with collection
 * left on, which keeps inner call counts exact. After those, a loop must be cheap: collection is switched,
 * and a dump is needed only when other markers are open than last time. */
INLINE void drive_callgrind(Thread *thread)
{
    static bool started;
    static _Atomic int changes;
    if (profrun_table->is_finished)
        return;
    if (!started)
        client_request(VG_USERREQ__START_INSTRUMENTATION, NULL);
    else if (!thread->is_collecting)
        profrun_table->calls_leaked = true;
    started = true;
    bool is_exact = profrun_table->reports_every_call || (changes < EXACT_CHANGES && changes++ < EXACT_CHANGES);
    if (is_exact || (thread->open && thread->open != thread->announced))
        announce(thread, thread->open);
    collect(thread, is_exact || thread->open);
    thread->is_hot = !is_exact;
    profrun_table->calls_leaked |= !is_exact;
}

/* Resets callgrind's state for an ending thread, because valgrind reuses the thread's number and state for the next
 * thread. */
void profrun_drive_thread_end(Thread *thread)
{
    uint64_t before = thread->open;
    thread->open = 0;
    thread->is_hot = false;
    if (profrun_table->driver != PROFRUN_DRIVES_CALLGRIND) {
        profrun_drive(thread, before);
        return;
    }
    if (thread->announced && (before || profrun_table->collects_at_start))
        announce(thread, 0);
    collect(thread, profrun_table->collects_at_start);
}

/* uftrace is told to switch tracing on and off at these two functions. It sees them only through the hooks that they
 * call. */
#define TRACE_SWITCH(name) \
    __attribute__((visibility("default"), noinline)) void name(void); \
    void name(void) \
    { \
        __cyg_profile_func_enter((void *)(name), __builtin_return_address(0)); \
        __cyg_profile_func_exit((void *)(name), __builtin_return_address(0)); \
    }
TRACE_SWITCH(profrun_trace_on)
TRACE_SWITCH(profrun_trace_off)

static void log_event(uint64_t markers)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    ProfrunEvent event = {(uint64_t)syscall(SYS_gettid), (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec,
                          markers};
    if (write(events_fd, &event, sizeof event) != sizeof event)
        profrun_table->overflowed = true;
}

static void switch_recording(bool on)
{
    if (profrun_table->driver == PROFRUN_DRIVES_GPROF && moncontrol)
        moncontrol(on);
    else if (events_fd >= 0 && __cyg_profile_func_enter)
        (on ? profrun_trace_on : profrun_trace_off)();
}

/* gprof and uftrace record all threads or none. The count and the switch change together, or one thread's
 * "off" could land after another's "on". The lock holds a pid, so that a forked child can take it over. */
static void count_thread(int change)
{
    static _Atomic pid_t lock;
    static int threads_inside;
    for (pid_t self = getpid(); atomic_exchange(&lock, self) == self;)
        sched_yield();
    threads_inside += change;
    if (threads_inside == (change > 0))
        switch_recording(change > 0);
    lock = 0;
}

void profrun_drive(Thread *thread, uint64_t before)
{
    if (profrun_table->driver == PROFRUN_DRIVES_CALLGRIND) {
        drive_callgrind(thread);
    } else if (tell_xray) {
        tell_xray(thread->open);
    } else {
        if (!before && thread->open)
            count_thread(1);
        if (events_fd >= 0)
            log_event(thread->open);
        if (before && !thread->open)
            count_thread(-1);
    }
}

static void pause_gprof(void)
{
    if (profrun_marks && profrun_table->driver == PROFRUN_DRIVES_GPROF && moncontrol)
        moncontrol(0);
}

__attribute__((constructor(103))) static void prepare_driver(void)
{
    profrun_attach();
    pause_gprof();
    if (profrun_marks && profrun_table->driver == PROFRUN_DRIVES_XRAY && dlsym)
        tell_xray = (void (*)(uint64_t))dlsym(RTLD_DEFAULT, "profrun_xray_markers");
    char path[4096];
    if (profrun_marks && profrun_table->driver == PROFRUN_DRIVES_UFTRACE &&
        snprintf(path, sizeof path, "%s" PROFRUN_EVENTS_SUFFIX, profrun_table_path) < (int)sizeof path)
        events_fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
}

#ifdef PROFRUN_SHARED
/* A shared library's constructor runs before gprof starts, which is too early to pause it. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
__attribute__((visibility("default"))) void __monstartup(unsigned long low, unsigned long high);
extern void monstartup(unsigned long low, unsigned long high) __attribute__((weak));

void __monstartup(unsigned long low, unsigned long high)
{
    if (monstartup)
        monstartup(low, high);
    pause_gprof();
}
/* NOLINTEND(bugprone-reserved-identifier) */
#endif
