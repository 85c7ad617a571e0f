#include "profgrind/pins.h"

#include "pub_tool_vkiscnums.h"

#include "profgrind/machine.h"
#include "profgrind/plan.h"

/* The strings of the arguments and the environment lie above the first frame, so their length would move the stack.
 * This moves argc, argv, envp and auxv down to a multiple of STEP below the top of the stack. */
static void pin_stack(ThreadId thread)
{
    enum { STEP = 1 << 15 };
    Addr old = VG_(get_SP)(thread);
    const UWord *first = (const UWord *)old, *end = first + *first + 2; /* NOLINT(performance-no-int-to-ptr) */
    while (*end++)
        continue;
    do
        end += 2;
    while (end[-2]);
    Addr top = VG_(am_find_nsegment)(old)->end + 1, pinned = top - VG_ROUNDUP(top - old, STEP);
    if (!VG_(extend_stack)(thread, pinned - VKI_PAGE_SIZE))
        return;
    VG_(memmove)((void *)pinned, first, (Addr)end - old); /* NOLINT(performance-no-int-to-ptr) */
    set_register(thread, STACK_POINTER, pinned);
}

void pins_begin(ThreadId thread)
{
    if (plan.settings.pins_machine)
        pin_stack(thread);
}

static void *memory_at(Addr address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* Rust calls getrandom once on each thread for the keys of its hash maps, with GRND_INSECURE, which marks them as unfit
 * for cryptography. All threads get the same keys, since the order in which they ask may vary. */
static void pin_hash_keys(const UWord *arguments, UWord length)
{
    enum { INSECURE = 4 };
    static const ULong keys[] = {0x243f6a8885a308d3, 0x13198a2e03707344};
    if (arguments[2] == INSECURE && length == sizeof keys && plan.has_rust)
        VG_(memcpy)(memory_at(arguments[0]), keys, sizeof keys);
}

/* Libraries count the processors by these files. A control group's quota would lower that number. */
static const char *pinned_content(Addr address)
{
    char path[64];
    read_program_text(address, path, sizeof path);
    if (VG_STREQ(path, "/sys/devices/system/cpu/online") || VG_STREQ(path, "/sys/devices/system/cpu/possible"))
        return "0-3\n";
    return VG_STREQ(path, "/proc/self/cgroup") ? "" : NULL;
}

static void pin_file(Addr path, UWord fd)
{
    const char *content = pinned_content(path);
    SysRes made = content ? call_system(__NR_memfd_create, (UWord) "pinned", 0, 0, 0, 0) : (SysRes){0};
    if (!content || sr_isError(made))
        return;
    call_system(__NR_pwrite64, sr_Res(made), (UWord)content, VG_(strlen)(content), 0, 0);
    UWord flags = sr_Res(call_system(__NR_fcntl, fd, VKI_F_GETFD, 0, 0, 0));
    call_system(__NR_dup3, sr_Res(made), fd, 0, 0, 0);
    call_system(__NR_fcntl, fd, VKI_F_SETFD, flags, 0, 0);
    VG_(close)((Int)sr_Res(made));
}

/* The program is shown four processors. It may then ask for one that the machine lacks, which must seem to succeed, or
 * index a table by its current processor, which is reported as 0. */
static void pin_processors(ThreadId thread, UInt number, const UWord *arguments, SysRes result)
{
    enum { FIRST_FOUR = 0xf };
    if (number == __NR_sched_setaffinity && sr_isError(result) && sr_Err(result) == VKI_EINVAL)
        set_register(thread, RESULT_REGISTER, 0);
    if (sr_isError(result))
        return;
    if (number == __NR_sched_getaffinity) {
        *(UChar *)VG_(memset)(memory_at(arguments[2]), 0, sr_Res(result)) = FIRST_FOUR;
        set_register(thread, RESULT_REGISTER, sizeof(UWord));
    } else if (number == __NR_getcpu && arguments[0]) {
        *(UInt *)memory_at(arguments[0]) = 0;
    } else if (is_open_call(number)) {
        pin_file(open_arguments(number, arguments).path, sr_Res(result));
    }
}

void pins_after_call(ThreadId thread, UInt number, const UWord *arguments, SysRes result)
{
    if (number == __NR_getrandom && plan.settings.pins_hash_keys && !sr_isError(result))
        pin_hash_keys(arguments, sr_Res(result));
    if (plan.settings.pins_machine)
        pin_processors(thread, number, arguments, result);
}
