/* A valgrind tool that shares no code with callgrind, as the independent answer for the random programs.
 *
 * It logs a line "THREAD INSTRUCTIONS EVENT [DETAIL]" for each event, where INSTRUCTIONS is how many that thread ran
 * since the line before. It follows only the generated functions, whose names begin with "zf", what they tail-call,
 * and the markers. Where they have debug information, it also logs which part of them runs. */
#include "pub_tool_basics.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_machine.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_tooliface.h"

enum { MAX_THREADS = 64, DEEPEST_STACK = 4096, FIRST_ARGUMENT_OFFSET = 72 /* of rdi, in the guest's state */ };

typedef struct {
    Addr entry_sp; /* it has been left once the stack pointer is above this */
    Bool is_handler;
    const HChar *part; /* the last that ran in it */
} Frame;

typedef struct {
    Frame frames[DEEPEST_STACK];
    Int depth;
    Addr next_instruction;
} Thread;

static Thread threads[MAX_THREADS];
static ThreadId current = 1;
static ULong instructions;
static Int forks, parent;
static Bool is_newborn;

static void log_event(const HChar *event, const HChar *detail)
{
    VG_(printf)("%u %llu %s %s\n", current, instructions, event, detail);
    instructions = 0;
}

static Thread *switch_to(ThreadId id)
{
    tl_assert(id < MAX_THREADS);
    if (id != current)
        log_event("switch", "");
    current = id;
    return &threads[id];
}

static void push(Thread *thread, Frame frame)
{
    tl_assert(thread->depth < DEEPEST_STACK);
    thread->frames[thread->depth++] = frame;
}

static Frame pop(Thread *thread)
{
    log_event("leave", "");
    return thread->frames[--thread->depth];
}

static Bool is_marker(const HChar *function)
{
    return VG_(strcmp)(function, "profrun_begin") == 0 || VG_(strcmp)(function, "profrun_end") == 0;
}

static void enter(Thread *thread, const HChar *function, Addr sp, const HChar *argument)
{
    HChar detail[256];
    Bool is_tail_call = thread->depth > 0 && thread->frames[thread->depth - 1].entry_sp == sp;
    VG_(snprintf)(detail, sizeof detail, "%s %s", function, is_marker(function) ? argument : "");
    log_event(is_tail_call ? "tail-call" : "call", detail);
    push(thread, (Frame){sp, False, ""});
}

/* A child's log is opened only after the fork's callbacks have run. */
static void announce_birth(void)
{
    HChar detail[32];
    VG_(snprintf)(detail, sizeof detail, "%d %d", parent, forks);
    log_event("born", detail);
    forks = 0;
    is_newborn = False;
}

/* Runs before every instruction. `function` is NULL unless this is the entry of one that is followed. */
static void step(Addr address, UWord length, Addr sp, const HChar *function, const HChar *argument, const HChar *part)
{
    if (is_newborn)
        announce_birth();
    Thread *thread = switch_to(VG_(get_running_tid)());
    if (address != thread->next_instruction || function)
        while (thread->depth > 0 && thread->frames[thread->depth - 1].entry_sp < sp)
            pop(thread);
    thread->next_instruction = address + length;
    if (function)
        enter(thread, function, sp, argument);
    Frame *frame = part && thread->depth > 0 ? &thread->frames[thread->depth - 1] : NULL;
    if (frame && VG_(strcmp)(frame->part, part) != 0) {
        log_event("part", part);
        frame->part = part;
    }
    instructions++;
}

static void before_handler(ThreadId id, Int signal, Bool has_own_stack)
{
    (void)signal, (void)has_own_stack;
    push(switch_to(id), (Frame){VG_(get_SP)(id) - 1, True, ""});
    log_event("signal", "");
}

static void after_handler(ThreadId id, Int signal)
{
    (void)signal;
    Thread *thread = switch_to(id);
    while (thread->depth > 0 && !pop(thread).is_handler)
        continue;
}

static void before_thread(ThreadId creator, ThreadId created)
{
    (void)created;
    if (creator != VG_INVALID_THREADID)
        log_event("spawn", "");
}

static void after_thread(ThreadId id)
{
    Thread *thread = switch_to(id);
    log_event("end", "");
    while (thread->depth > 0)
        pop(thread);
}

static void before_fork(ThreadId id)
{
    switch_to(id);
    parent = VG_(getpid)();
    forks++;
    log_event("fork", "");
}

static void in_child(ThreadId id)
{
    (void)id;
    is_newborn = True;
}

static const HChar *followed_function(Addr address)
{
    const HChar *name;
    if (!VG_(get_fnname_if_entry)(VG_(current_DiEpoch)(), address, &name))
        return NULL;
    Bool is_generated = VG_(strncmp)(name, "zf", 2) == 0 && !VG_(strchr)(name, '.');
    Bool is_tail_called = VG_(strcmp)(name, "call_plugin") == 0;
    return is_marker(name) || is_generated || is_tail_called ? VG_(strdup)("oracle", name) : NULL;
}

/* By valgrind's own reading of DWARF, as "zf1 (main.c:9) zf2 (main.c:30)": the innermost inlined function first, and
 * the real one last. NULL for other code. */
static const HChar *part_at(Addr address)
{
    const HChar *name;
    UInt line;
    DiEpoch epoch = VG_(current_DiEpoch)();
    if (!VG_(get_fnname)(epoch, address, &name) || VG_(strncmp)(name, "zf", 2) != 0 ||
        !VG_(get_linenum)(epoch, address, &line))
        return NULL;
    HChar chain[1024] = "";
    InlIPCursor *cursor = VG_(new_IIPC)(epoch, address);
    do
        VG_(strcat)(chain, VG_(strchr)(VG_(describe_IP)(epoch, address, cursor), ' '));
    while (VG_(next_IIPC)(cursor));
    VG_(delete_IIPC)(cursor);
    return VG_(strdup)("oracle", chain);
}

static IRExpr *read_register(IRSB *block, Int offset)
{
    IRTemp value = newIRTemp(block->tyenv, Ity_I64);
    addStmtToIRSB(block, IRStmt_WrTmp(value, IRExpr_Get(offset, Ity_I64)));
    return IRExpr_RdTmp(value);
}

static IRSB *instrument(VgCallbackClosure *closure, IRSB *original, const VexGuestLayout *layout,
                        const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word, IRType host_word)
{
    (void)closure, (void)extents, (void)host, (void)guest_word, (void)host_word;
    IRSB *block = deepCopyIRSBExceptStmts(original);
    for (Int i = 0; i < original->stmts_used; i++) {
        IRStmt *statement = original->stmts[i];
        addStmtToIRSB(block, statement);
        if (statement->tag != Ist_IMark)
            continue;
        Addr address = statement->Ist.IMark.addr;
        IRExpr *sp = read_register(block, layout->offset_SP), *argument = read_register(block, FIRST_ARGUMENT_OFFSET);
        IRExpr **arguments = mkIRExprVec_6(mkIRExpr_HWord(address), mkIRExpr_HWord(statement->Ist.IMark.len), sp,
                                           mkIRExpr_HWord((HWord)followed_function(address)), argument,
                                           mkIRExpr_HWord((HWord)part_at(address)));
        addStmtToIRSB(block, IRStmt_Dirty(unsafeIRDirty_0_N(0, "step", step, arguments)));
    }
    return block;
}

/* Every register is kept up to date, and no instruction is translated on speculation. */
static void after_options(void)
{
    VG_(clo_vex_control).iropt_register_updates_default = VG_(clo_px_file_backed) = VexRegUpdAllregsAtEachInsn;
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
}

static void finish(Int status)
{
    (void)status;
    log_event("exit", "");
}

static void start(void)
{
    VG_(details_name)("oracle");
    VG_(details_version)(NULL);
    VG_(details_description)("the independent answer for profrun's tests");
    VG_(details_copyright_author)("");
    VG_(details_bug_reports_to)("");
    VG_(basic_tool_funcs)(after_options, instrument, finish);
    VG_(track_pre_deliver_signal)(before_handler);
    VG_(track_post_deliver_signal)(after_handler);
    VG_(track_pre_thread_ll_create)(before_thread);
    VG_(track_pre_thread_ll_exit)(after_thread);
    VG_(atfork)(before_fork, NULL, in_child);
}

VG_DETERMINE_INTERFACE_VERSION(start)
