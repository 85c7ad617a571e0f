#include "profgrind/process.h"

#include "profgrind/counts.h"
#include "profgrind/dispatch.h"
#include "profgrind/markers.h"
#include "profgrind/regions.h"
#include "profgrind/rest.h"
#include "profgrind/stacks.h"
#include "profgrind/tests.h"

#include "callgrind.h"
#include "markers/table.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_vkiscnums.h"

enum { MAX_LABEL_SIZE = 4096 };

static UInt orders_seen;

static void catch_up(ThreadId thread)
{
    dispatch_take_cursor();
    frames_choose_thread(thread);
    if (!is_resting())
        dispatch_catch_up(VG_(get_IP)(thread), VG_(get_SP)(thread));
}

void process_end(void)
{
    regions_report_all();
    counts_add(ENTRY_ENDED, 0);
    counts_close();
}

static void obey(OrderKind order)
{
    if (order == ORDER_START || order == ORDER_STOP) {
        regions_start(order == ORDER_START);
    } else if (order == ORDER_END) {
        process_end();
    } else {
        regions_report();
        counts_add_number(ENTRY_OBEYED, orders_seen);
        counts_send();
    }
}

/* A process that is blocked runs nothing, so an order that it finds before its next instruction is in time. */
static void look_for_orders(void)
{
    plan_read_on();
    while (orders_seen < plan.orders.count) {
        PlanOrder order = plan.orders.items[orders_seen++];
        if (!order.pid || (Int)order.pid == VG_(getpid)())
            obey(order.kind);
    }
}

void process_begin(void)
{
    counts_add(ENTRY_BEGAN, 0);
    counts_send();
    rest_init();
}

static void before_code(ThreadId thread, ULong blocks_run)
{
    (void)blocks_run;
    look_for_orders();
    catch_up(thread);
    if (!is_resting())
        dispatch_lend_cursor();
}

static void after_code(ThreadId thread, ULong blocks_run)
{
    dispatch_take_cursor();
    frames_choose_thread(thread);
    rest_on_scheduler(blocks_run);
}

/* After a fault, valgrind calls this before it has said that translated code stopped. */
static void before_handler(ThreadId thread, Int signal, Bool has_own_stack)
{
    (void)signal, (void)has_own_stack;
    rest_on_signal();
    catch_up(thread);
    if (!is_resting())
        stacks_interrupt(VG_(get_SP)(thread));
}

static void after_handler(ThreadId thread, Int signal)
{
    (void)signal;
    frames_choose_thread(thread);
    stacks_end_handler();
}

static void end_thread(ThreadId thread)
{
    dispatch_take_cursor();
    frames_choose_thread(thread);
    stacks_end_thread();
    if (self->markers)
        markers_set_open(0);
    tests_end_thread();
    frames_free_thread();
}

static void before_fork(ThreadId thread)
{
    frames_choose_thread(thread);
    regions_before_fork();
    counts_send();
}

static void in_child(ThreadId forker)
{
    counts_add(ENTRY_BEGAN, 0);
    counts_send();
    if (!is_resting())
        counts_notice(NOTICE_WOKE, 0);
    regions_after_fork();
    tests_after_fork();
    markers_after_fork();
    EACH_THREAD (thread)
        if (thread->id != forker)
            end_thread(thread->id);
}

static bool is_exec(UInt number)
{
    return number == __NR_execve || number == __NR_execveat;
}

/* valgrind would look for a 32-bit profgrind, and fail as if the program had. */
static void refuse_32_bit_program(Addr name)
{
    static const char magic[] = "\177ELF\1";
    char path[VKI_PATH_MAX], start[sizeof magic] = "";
    read_program_text(name, path, sizeof path);
    Int fd = VG_(should_we_trace_this_child)(path, NULL) ? VG_(fd_open)(path, VKI_O_RDONLY | VKI_O_NONBLOCK, 0) : -1;
    if (fd < 0)
        return;
    VG_(pread)(fd, start, sizeof magic - 1, 0);
    VG_(close)(fd);
    if (VG_STREQ(start, magic))
        give_up("%s is a 32-bit program; set `engine: callgrind`, or name it in `children: {skip: ...}`", path);
}

static Long microseconds(void)
{
    struct vki_timespec now;
    VG_(clock_gettime)(&now, VKI_CLOCK_MONOTONIC);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is valgrind's */
static void before_system_call(ThreadId thread, UInt number, UWord *arguments, UInt count)
{
    (void)count;
    frames_choose_thread(thread);
    if (number != __NR_exit && number != __NR_exit_group)
        dispatch_count_deferred();
    if (plan.settings.counts_system_calls)
        self->system_call_began = microseconds();
    if (!is_exec(number))
        return;
    refuse_32_bit_program(arguments[number == __NR_execveat]);
    regions_report_all();
    regions_notice_counting(NOTICE_STARTS_PROGRAM);
    counts_add(ENTRY_EXECS, 0);
    counts_send();
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is valgrind's */
static void after_system_call(ThreadId thread, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)arguments, (void)count, (void)result;
    if (is_exec(number)) {
        counts_add(ENTRY_EXEC_FAILED, 0);
        counts_send();
    }
    if (!plan.settings.counts_system_calls || number == __NR_rt_sigreturn || !threads[thread] || !threads[thread]->run)
        return;
    frames_choose_thread(thread);
    regions_refresh();
    Function *function = top_node()->key.function;
    Cost cost = {{[COST_SYSTEM_CALLS] = 1, [COST_SYSTEM_TIME] = microseconds() - self->system_call_began}};
    frames_charge(&code_site(function, VG_(get_IP)(thread) - SYSTEM_CALL_LENGTH, 0, false)->place, cost);
}

static void on_unmapping(Addr start, SizeT length)
{
    if (code_forget(start, length))
        graph_forget_targets();
}

static void on_mapping(Addr start, SizeT length, Bool is_readable, Bool is_writable, Bool is_executable, ULong handle)
{
    (void)is_readable, (void)is_writable, (void)is_executable, (void)handle;
    on_unmapping(start, length);
}

/* `label` is NULL to drop what was counted since the last dump. */
static void dump(const char *label)
{
    regions_report();
    ULong *entry = counts_add(label ? ENTRY_LABEL : ENTRY_ZERO, sizeof *entry + (label ? VG_(strlen)(label) + 1 : 0));
    *entry = plan.settings.keeps_threads_apart ? self->id : 0;
    if (label)
        VG_(strcpy)((char *)(entry + 1), label);
    counts_send();
}

/* The marker library sends its messages as labels. */
static void on_labelled_dump(Addr address)
{
    char label[MAX_LABEL_SIZE];
    read_program_text(address, label, sizeof label);
    if (VG_STREQN(sizeof PROFRUN_REQUEST_MARKERS - 1, label, PROFRUN_REQUEST_MARKERS))
        markers_set_open(VG_(strtoull16)(label + sizeof PROFRUN_REQUEST_MARKERS - 1, NULL));
    else
        dump(VG_STREQ(label, PROFRUN_REQUEST_ZERO) ? NULL : label);
}

static void switch_by_request(bool is_on)
{
    static bool has_told[2];
    if (regions_are_started() == is_on)
        return;
    /* Under callgrind, the block that starts instrumentation has none. */
    self->cursor.deferred = NULL;
    regions_start(is_on);
    if (!has_told[is_on])
        counts_notice(is_on ? NOTICE_STARTED : NOTICE_STOPPED, 0);
    has_told[is_on] = true;
}

static Bool on_request(ThreadId thread, UWord *arguments, UWord *result)
{
    const char *command = (const char *)arguments[1]; /* NOLINT(performance-no-int-to-ptr) */
    if (arguments[0] == VG_USERREQ__GDB_MONITOR_COMMAND && VG_STREQ(command, PROFGRIND_WAKE_COMMAND)) {
        look_for_orders();
        *result = 1;
        return True;
    }
    if (arguments[0] < VG_USERREQ__DUMP_STATS || arguments[0] > VG_USERREQ__STOP_INSTRUMENTATION)
        return False;
    frames_choose_thread(thread);
    *result = 0;
    if (arguments[0] == VG_USERREQ__TOGGLE_COLLECT) {
        self->is_collecting = !self->is_collecting;
        regions_touch_thread();
    } else if (arguments[0] == VG_USERREQ__DUMP_STATS_AT) {
        on_labelled_dump(arguments[1]);
    } else if (arguments[0] == VG_USERREQ__DUMP_STATS || arguments[0] == VG_USERREQ__ZERO_STATS) {
        dump(arguments[0] == VG_USERREQ__DUMP_STATS ? "" : NULL);
    } else {
        switch_by_request(arguments[0] == VG_USERREQ__START_INSTRUMENTATION);
    }
    return True;
}

static void begin_thread(ThreadId parent, ThreadId child)
{
    static Bool has_told;
    (void)child;
    if (parent == VG_INVALID_THREADID || has_told)
        return;
    has_told = True;
    counts_notice(NOTICE_THREAD, 0);
}

void process_watch(void)
{
    VG_(needs_client_requests)(on_request);
    VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
    VG_(track_start_client_code)(before_code);
    VG_(track_stop_client_code)(after_code);
    VG_(track_pre_deliver_signal)(before_handler);
    VG_(track_post_deliver_signal)(after_handler);
    VG_(track_pre_thread_ll_create)(begin_thread);
    VG_(track_pre_thread_ll_exit)(end_thread);
    VG_(track_new_mem_mmap)(on_mapping);
    VG_(track_die_mem_munmap)(on_unmapping);
    VG_(atfork)(before_fork, NULL, in_child);
}
