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
#include "profgrind/allocators.h"
#include "profgrind/errands.h"
#include "profgrind/examined.h"
#include "profgrind/foresight.h"
#include "profgrind/forks.h"
#include "profgrind/heap.h"
#include "profgrind/inputs.h"
#include "profgrind/instrument.h"
#include "profgrind/pins.h"
#include "profgrind/programs.h"
#include "profgrind/turns.h"
#include "profgrind/waits.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_vkiscnums.h"

enum { MAX_LABEL_SIZE = 4096 };

static UInt orders_seen;
static bool has_labelled_dump;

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

/* Resets the heap's peak, unless a labelled dump has kept earlier costs, or only one thread is being zeroed. */
static void zero_heap(bool is_of_all_threads)
{
    for (UInt i = 0; is_of_all_threads && !has_labelled_dump && i < plan.settings.region_count; i++)
        heap_forget(i);
}

static void obey(OrderKind order)
{
    if (order == ORDER_START || order == ORDER_STOP) {
        regions_start(order == ORDER_START);
    } else if (order == ORDER_END) {
        process_end();
    } else {
        regions_report();
        has_labelled_dump |= order == ORDER_REPORT;
        zero_heap(true);
        counts_add_number(ENTRY_OBEYED, orders_seen);
        counts_send();
    }
}

/* A blocked process runs no code, so it is soon enough for it to find an order before its next instruction. */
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
    counts_add_number(ENTRY_BEGAN, plan.is_guest);
    counts_send();
    rest_init();
}

static void before_code(ThreadId thread, ULong blocks_run)
{
    static bool has_begun;
    (void)blocks_run;
    if (!has_begun) {
        programs_begin(thread);
        pins_begin(thread);
    }
    if (!has_begun && plan.regions[0].kind == KIND_TESTS)
        forks_note_streams();
    has_begun = true;
    look_for_orders();
    instrument_before_code(thread);
    catch_up(thread);
    turns_before_code();
    if (!is_resting())
        dispatch_give_cursor();
}

static void after_code(ThreadId thread, ULong blocks_run)
{
    dispatch_take_cursor();
    frames_choose_thread(thread);
    rest_on_scheduler(blocks_run);
    frames_choose_thread(thread);
    turns_expect_release();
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

/* `is_real` is false for a thread of the parent that does not exist in a forked child. */
static void forget_thread(ThreadId thread, bool is_real)
{
    dispatch_take_cursor();
    frames_choose_thread(thread);
    errands_end_thread(is_real);
    turns_end_thread();
    heap_end_thread();
    stacks_end_thread();
    if (self->markers)
        markers_set_open(0);
    tests_end_thread();
    frames_free_thread();
}

static void end_thread(ThreadId thread)
{
    forget_thread(thread, true);
}

static void before_fork(ThreadId thread)
{
    frames_choose_thread(thread);
    tests_before_fork();
    regions_before_fork();
    counts_send();
}

static void in_child(ThreadId forker)
{
    counts_add_number(ENTRY_BEGAN, plan.is_guest);
    counts_send();
    if (!is_resting())
        counts_notice(NOTICE_WOKE, 0);
    regions_after_fork();
    tests_after_fork();
    markers_after_fork();
    errands_after_fork();
    programs_after_fork();
    EACH_THREAD (thread)
        if (thread->id != forker)
            forget_thread(thread->id, false);
}

static bool is_exec(UInt number)
{
    return number == __NR_execve || number == __NR_execveat;
}

static Long microseconds(void)
{
    struct vki_timespec now;
    VG_(clock_gettime)(&now, VKI_CLOCK_MONOTONIC);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Without this, libc's buffers and caches would count as unfreed. Freeing them flushes the streams, so it is done only
 * under `exit`, which has flushed them already. It is skipped if another thread is in the middle of libc's code, since
 * that thread may hold a lock that the freeing needs. */
static void have_libc_free_its_blocks(void)
{
    EACH_THREAD (thread)
        if (thread != self && wait_of(thread)->kind < WAITS_ON_FUTEX &&
            function_is(frame_function(thread->cursor.top), MAPS_FOR_ITSELF))
            return;
    if (!frames_have_trait(EXITS_IN_ORDER, MAX_FRAMES))
        return;
    regions_start(false);
    VG_(client_freeres_wrapper) = freeres_entry;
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
    if (plan.settings.reports_inputs)
        inputs_before_call(number, arguments);
    errands_before_call(number, arguments);
    turns_expect_release();
    if (number == __NR_exit_group || is_exec(number))
        turns_open_all();
    if (number == __NR_exit_group && plan.settings.counts_heap)
        have_libc_free_its_blocks();
    if (!is_exec(number))
        return;
    regions_report_all();
    counts_add(ENTRY_EXECS, 0);
    counts_send();
}

static void charge_system_call(void)
{
    Function *function = top_node()->key.function;
    Cost cost = {{[COST_SYSTEM_CALLS] = 1, [COST_SYSTEM_TIME] = microseconds() - self->system_call_began}};
    frames_charge(&code_site(function, VG_(get_IP)(self->id) - SYSTEM_CALL_LENGTH, 0, false)->place, cost);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is valgrind's */
static void after_system_call(ThreadId thread, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)count;
    if (is_exec(number)) {
        counts_add(ENTRY_EXEC_FAILED, 0);
        counts_send();
    }
    if (!threads[thread])
        return;
    frames_choose_thread(thread);
    pins_after_call(thread, number, arguments, result);
    if (number == __NR_mprotect || number == __NR_ftruncate)
        examined_forget_pages();
    errands_after_call(result);
    turns_expect_release();
    if (number == __NR_rt_sigreturn || !self->run)
        return;
    regions_refresh();
    if (plan.settings.counts_system_calls)
        charge_system_call();
    if (sr_isError(result))
        return;
    programs_check_call(number, arguments, sr_Res(result));
    forks_check_call(number, arguments);
    if (plan.settings.counts_heap)
        allocators_check_call(number, arguments);
}

static void on_unmapping(Addr start, SizeT length)
{
    examined_forget_pages();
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
    has_labelled_dump |= label != NULL;
    zero_heap(!plan.settings.keeps_threads_apart || thread_count == 1);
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
    static bool has_reported[2];
    if (regions_are_started() == is_on)
        return;
    /* callgrind does not count the block that switches instrumentation on. */
    self->cursor.deferred = NULL;
    regions_start(is_on);
    if (!has_reported[is_on])
        counts_notice(is_on ? NOTICE_STARTED : NOTICE_STOPPED, 0);
    has_reported[is_on] = true;
}

static Bool on_request(ThreadId thread, UWord *arguments, UWord *result)
{
    const char *command = (const char *)arguments[1]; /* NOLINT(performance-no-int-to-ptr) */
    if (arguments[0] == VG_USERREQ__GDB_MONITOR_COMMAND && VG_STREQ(command, PROFGRIND_WAKE_COMMAND)) {
        look_for_orders();
        *result = 1;
        return True;
    }
    if (arguments[0] == PROFGRIND_NOTE_STREAMS) {
        forks_note_streams();
        return True;
    }
    if (arguments[0] == PROFGRIND_MAY_FORK) {
        *result = plan.regions[0].kind == KIND_TESTS && forks_are_safe();
        if (*result)
            foresight_before_fork(thread);
        return True;
    }
    if (arguments[0] < VG_USERREQ__DUMP_STATS || arguments[0] > VG_USERREQ__STOP_INSTRUMENTATION || plan.is_guest)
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
    if (parent == VG_INVALID_THREADID)
        return;
    rest_on_thread();
    frames_choose_thread(child);
    frames_choose_thread(parent);
    errands_begin_thread(threads[child]);
    turns_begin_thread(threads[child]);
}

void process_watch(void)
{
    VG_(needs_client_requests)(on_request);
    VG_(needs_libc_freeres)();
    VG_(needs_cxx_freeres)();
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
