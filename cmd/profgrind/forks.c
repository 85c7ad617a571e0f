#include "profgrind/forks.h"

#include "pub_tool_libcsignal.h"

#include "profgrind/counts.h"
#include "profgrind/foresight.h"
#include "profgrind/frames.h"
#include "profgrind/machine.h"

enum { NO_CHILD = 10 /* ECHILD */, WAITS_FOR_END = 4, LEAVES_WAITABLE = 0x1000000, ALL_CHILDREN = 0x40000000 };

typedef struct {
    ULong device, inode;
} FileIdentity;

static LIST(FileIdentity) streams;
static bool has_shared_memory;
/* The addresses that libc registered with the kernel for its first thread. A forked child must register them again. */
static Addr thread_id_address, robust_list[2];

static bool is_stream(const struct vg_stat *status)
{
    EACH (stream, streams)
        if (stream->device == status->dev && stream->inode == status->ino)
            return true;
    return false;
}

static void add_stream(const struct vg_stat *status)
{
    APPEND(streams, ((FileIdentity){status->dev, status->ino}));
}

/* valgrind's own descriptors lie above the program's limit, and are ignored. If the descriptors cannot be listed, this
 * assumes that there are other files. */
static bool has_other_files(bool adds_them)
{
    static char entries[4096] __attribute__((aligned(8)));
    Int folder = VG_(fd_open)("/proc/self/fd", VKI_O_RDONLY, 0), length;
    bool has_others = folder < 0;
    while (folder >= 0 && (length = VG_(getdents64)(folder, (struct vki_dirent64 *)entries, sizeof entries)) > 0)
        for (const char *at = entries; at < entries + length; at += ((const struct vki_dirent64 *)at)->d_reclen) {
            const char *name = ((const struct vki_dirent64 *)at)->d_name;
            Int fd = (Int)VG_(strtoll10)(name, NULL);
            struct vg_stat status;
            if (!VG_(isdigit)(*name) || fd == folder || fd >= VG_(fd_hard_limit) || VG_(fstat)(fd, &status) != 0 ||
                is_stream(&status))
                continue;
            has_others = true;
            if (adds_them)
                add_stream(&status);
        }
    if (folder >= 0)
        VG_(close)(folder);
    return has_others;
}

void forks_note_streams(void)
{
    struct vg_stat status;
    if (!sr_isError(VG_(stat)("/dev/null", &status)))
        add_stream(&status);
    has_other_files(true);
}

/* libc maps its table of character sets shared, but only to read it. */
void forks_check_call(UInt number, const UWord *arguments)
{
    has_shared_memory |=
        number == __NR_shmat || (number == __NR_mmap && (arguments[3] & VKI_MAP_SHARED) &&
                                 ((arguments[2] & VKI_PROT_WRITE) || (arguments[3] & VKI_MAP_ANONYMOUS)));
    if (number == __NR_set_tid_address && !thread_id_address)
        thread_id_address = arguments[0];
    if (number == __NR_set_robust_list && !robust_list[0])
        VG_(memcpy)(robust_list, arguments, sizeof robust_list);
}

static bool has_children(void)
{
    vki_siginfo_t details;
    SysRes result = call_system(__NR_waitid, 0, 0, (UWord)&details,
                                VKI_WNOHANG | WAITS_FOR_END | LEAVES_WAITABLE | ALL_CHILDREN, 0);
    return !sr_isError(result) || sr_Err(result) != NO_CHILD;
}

bool forks_are_safe(void)
{
    return thread_count == 1 && !has_shared_memory && !has_children() && !has_other_files(false);
}

/* libc caches the thread's ID and uses it to signal itself, so a fork must update it. Only glibc keeps it at a known
 * address: the one given to set_tid_address. */
static bool can_renumber_thread(void)
{
    Int known = 0;
    return read_program(thread_id_address, &known, sizeof known) && known == VG_(gettid)();
}

static const PlanFilter *ask_for_filter(WantedTest wanted)
{
    UInt known = plan.filters.count;
    *(WantedTest *)counts_add(ENTRY_WANTS_TEST, sizeof wanted) = wanted;
    counts_send();
    for (plan_read_on(); plan.filters.count == known; plan_read_on()) {
        if (plan.board->is_over)
            VG_(exit)(0);
        call_system(__NR_nanosleep, (UWord) & (struct vki_timespec){.tv_nsec = 500000}, 0, 0, 0, 0);
    }
    return plan.filters.items[known];
}

/* Returns as fork does. */
static Int fork_program(void)
{
    ThreadId thread = self->id;
    VG_(do_atfork_pre)(thread);
    Int pid = VG_(fork)();
    if (pid != 0) {
        VG_(do_atfork_parent)(thread);
        return pid;
    }
    *(Int *)thread_id_address = VG_(gettid)(); /* NOLINT(performance-no-int-to-ptr) */
    call_system(__NR_set_tid_address, thread_id_address, 0, 0, 0, 0);
    call_system(__NR_set_robust_list, robust_list[0], robust_list[1], 0, 0, 0);
    VG_(do_atfork_child)(thread);
    return 0;
}

/* Signals are blocked while the tool runs, so this forwards termination signals to the child itself. Returns whether
 * the child exited with 0. */
static bool await_child(Int pid, bool *is_asked_to_end)
{
    const UWord signals = 1UL << (VKI_SIGCHLD - 1) | 1UL << (VKI_SIGTERM - 1) | 1UL << (VKI_SIGINT - 1) |
                          1UL << (VKI_SIGHUP - 1) | 1UL << (VKI_SIGQUIT - 1);
    struct vki_timespec tick = {.tv_nsec = 50000000};
    Int status = 1;
    while (VG_(waitpid)(pid, &status, VKI_WNOHANG) == 0) {
        SysRes signal = call_system(__NR_rt_sigtimedwait, (UWord)&signals, 0, (UWord)&tick, sizeof signals, 0);
        if (sr_isError(signal) || sr_Res(signal) == VKI_SIGCHLD)
            continue;
        *is_asked_to_end = true;
        call_system(__NR_kill, pid, sr_Res(signal), 0, 0, 0);
    }
    return status == 0;
}

/* Stops forking if a test leaves a process running, since its work would count for the next test. */
static const PlanFilter *fork_until_in_child(void)
{
    enum { BECOMES_SUBREAPER = 36 };
    bool may_fork = forks_are_safe() && can_renumber_thread(), is_asked_to_end = false;
    Off64T input = VG_(lseek)(0, 0, VKI_SEEK_CUR);
    const PlanFilter *filter = ask_for_filter((WantedTest){.may_fork = may_fork});
    if (filter->action == FILTER_HERE)
        return filter;
    call_system(__NR_prctl, BECOMES_SUBREAPER, 1, 0, 0, 0);
    while (filter->action == FILTER_IN_CHILD) {
        VG_(lseek)(0, input, VKI_SEEK_SET);
        foresight_before_fork(self->id);
        Int pid = fork_program();
        if (pid == 0)
            return filter;
        bool has_passed = pid > 0 && await_child(pid, &is_asked_to_end);
        if (is_asked_to_end || has_children())
            break;
        filter = ask_for_filter((WantedTest){.may_fork = true, .has_last_passed = has_passed});
    }
    counts_add(ENTRY_ENDED, 0);
    counts_close();
    VG_(exit)(0);
}

void forks_serve(void)
{
    static char last[256];
    UWord count = (UInt)register_of(self->id, argument_register(1));
    Addr place = register_of(self->id, argument_register(2)) + (count - 1) * sizeof(Addr), word = 0;
    read_program(place, &word, sizeof word);
    read_program_text(word, last, sizeof last);
    if (!VG_(strstr)(last, ANY_TEST))
        return;
    const char *text = (const char *)(fork_until_in_child() + 1);
    SysRes room = VG_(am_mmap_anon_float_client)(MAX_FILTER_SIZE, VKI_PROT_READ | VKI_PROT_WRITE);
    if (sr_isError(room) || !write_program(place, sr_Res(room)))
        give_up("it cannot put the test's filter in the program's arguments; is memory limited?");
    VG_(strcpy)((char *)sr_Res(room), text); /* NOLINT(performance-no-int-to-ptr) */
}
