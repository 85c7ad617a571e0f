/* A valgrind tool that shares no code with callgrind, as the independent answer for the random programs.
 *
 * It logs a line "THREAD INSTRUCTIONS OWN EVENT [DETAIL]" for each event, where INSTRUCTIONS is how many that thread
 * ran since the line before, and OWN how many of those were a generated function's or its stubs'. It follows only the
 * generated functions, whose names begin with "zf", what they tail-call, and the markers. Where they have debug
 * information, it also logs which part of them runs. */
#include "pub_tool_basics.h"

#include "pub_tool_aspacemgr.h"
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
#include "pub_tool_vki.h"

#include "fibers.h"

/* The first argument is at an offset in the guest's state. */
#ifdef VGA_arm64
enum { FIRST_ARGUMENT_OFFSET = 16 };
#else
enum { FIRST_ARGUMENT_OFFSET = 72 };
#endif
enum { MAX_THREADS = 64, DEEPEST_STACK = 4096 };

typedef struct {
    Addr entry_sp; /* it has been left once the stack pointer is above this */
    Bool is_handler;
    const HChar *part; /* the last that ran in it */
    ULong own_file;    /* the thread's, when the handler began */
} Frame;

typedef struct {
    Frame frames[DEEPEST_STACK];
    Int depth;
} Stack;

typedef struct {
    Stack own, *stack; /* the second is NULL until it has run */
    const struct Instruction *last;
    ULong own_file; /* of the last instruction, if that was a generated function's or its stub's */
} Thread;

/* What translation knows of an instruction. */
typedef struct Instruction {
    Addr address, length;
    const HChar *function; /* NULL unless this is the entry of one that is followed */
    const HChar *part;
    ULong file; /* its inode */
    Bool is_generated, has_name;
    Bool is_return;    /* on AArch64, any jump to a register */
    Bool follows_call; /* only on AArch64 */
    Bool loops;        /* it is a direct jump of a generated function to its own entry */
} Instruction;

static Thread threads[MAX_THREADS];
static Stack fibers[MAX_FIBERS];
static ThreadId current = 1;
static ULong instructions, own_instructions;
static Int forks, parent;
static Bool is_newborn;

static void log_event(const HChar *event, const HChar *detail)
{
    VG_(printf)("%u %llu %llu %s %s\n", current, instructions, own_instructions, event, detail);
    instructions = own_instructions = 0;
}

static Thread *switch_to(ThreadId id)
{
    tl_assert(id < MAX_THREADS);
    if (id != current)
        log_event("switch", "");
    current = id;
    threads[id].stack = threads[id].stack ? threads[id].stack : &threads[id].own;
    return &threads[id];
}

static void push(Stack *stack, Frame frame)
{
    tl_assert(stack->depth < DEEPEST_STACK);
    stack->frames[stack->depth++] = frame;
}

static Frame pop(Stack *stack)
{
    log_event("leave", "");
    return stack->frames[--stack->depth];
}

static Frame *top_of(Stack *stack)
{
    return stack->depth > 0 ? &stack->frames[stack->depth - 1] : NULL;
}

static Bool is_marker(const HChar *function)
{
    return VG_(strcmp)(function, "profrun_begin") == 0 || VG_(strcmp)(function, "profrun_end") == 0;
}

static void enter(Stack *stack, const HChar *function, Addr sp, const HChar *argument)
{
    HChar detail[256];
    Bool is_tail_call = top_of(stack) && top_of(stack)->entry_sp == sp;
    VG_(snprintf)(detail, sizeof detail, "%s %s", function, is_marker(function) ? argument : "");
    log_event(is_tail_call ? "tail-call" : "call", detail);
    push(stack, (Frame){sp, False, "", 0});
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

/* A fiber takes over when the code that has switched stacks returns. Returns whether `sp` is on the thread's stack. */
static Bool follow_fibers(Thread *thread, Addr sp)
{
    UWord number = (sp - 1 - FIBER_STACKS) / FIBER_STACK_SIZE;
    Stack *stack = number < MAX_FIBERS ? &fibers[number] : &thread->own;
    const Frame *top = top_of(thread->stack);
    if (stack != thread->stack && thread->last->is_return && !(top && top->is_handler)) {
        HChar detail[32];
        VG_(snprintf)(detail, sizeof detail, "%lu", number < MAX_FIBERS ? number + 1 : 0);
        log_event("fiber", detail);
        thread->stack = stack;
    }
    return stack == thread->stack;
}

/* On AArch64 a call does not move the stack pointer. So a function has also been left once that is as at its entry, and
 * a jump through a register has led to just after a call. */
static Bool has_left(const Frame *frame, Addr sp, Bool is_after_call)
{
    return frame && (frame->entry_sp < sp || (frame->entry_sp == sp && is_after_call));
}

/* Runs before every instruction. */
static void step(const Instruction *instruction, Addr sp, const HChar *argument)
{
    if (is_newborn)
        announce_birth();
    Thread *thread = switch_to(VG_(get_running_tid)());
    const Instruction *last = thread->last ? thread->last : (thread->last = instruction);
    if ((instruction->address != last->address + last->length || instruction->function || last->is_return) &&
        follow_fibers(thread, sp))
        while (
            has_left(top_of(thread->stack), sp, last->is_return && instruction->follows_call && !instruction->function))
            pop(thread->stack);
    thread->last = instruction;
    if (instruction->function && last->loops)
        log_event("loop", instruction->function);
    else if (instruction->function)
        enter(thread->stack, instruction->function, sp, argument);
    Frame *frame = instruction->part ? top_of(thread->stack) : NULL;
    if (frame && VG_(strcmp)(frame->part, instruction->part) != 0) {
        log_event("part", instruction->part);
        frame->part = instruction->part;
    }
    Bool is_own = instruction->is_generated ||
                  (!instruction->has_name && thread->own_file && thread->own_file == instruction->file);
    thread->own_file = is_own ? instruction->file : 0;
    instructions++;
    own_instructions += is_own;
}

static void before_handler(ThreadId id, Int signal, Bool has_own_stack)
{
    (void)signal, (void)has_own_stack;
    Thread *thread = switch_to(id);
    follow_fibers(thread, VG_(get_SP)(id));
    if (thread->last && thread->last->address == VG_(get_IP)(id))
        log_event("restart", "");
    push(thread->stack, (Frame){VG_(get_SP)(id) - 1, True, "", thread->own_file});
    log_event("signal", "");
}

static void after_handler(ThreadId id, Int signal)
{
    (void)signal;
    Thread *thread = switch_to(id);
    for (Frame frame = {0}; top_of(thread->stack) && !frame.is_handler; thread->own_file = frame.own_file)
        frame = pop(thread->stack);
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
    while (top_of(thread->stack))
        pop(thread->stack);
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

/* NOLINTBEGIN(performance-no-int-to-ptr) */
#ifdef VGA_arm64
/* 0 unless it is a direct jump. */
static Addr jump_target(Addr address, UWord length)
{
    UInt code = *(const UInt *)address;
    return code >> 26 == 5 ? address + length * ((Int)(code << 6) >> 6) : 0;
}

static void describe_branch(Instruction *instruction)
{
    const UInt *code = (const UInt *)instruction->address;
    instruction->is_return = (code[0] & 0xffbffc1f) == 0xd61f0000;
    instruction->follows_call = VG_(am_is_valid_for_client)(instruction->address - 4, 4, VKI_PROT_READ) &&
                                (code[-1] >> 26 == 0x25 || (code[-1] & 0xfffffc1f) == 0xd63f0000);
}
#else
static Addr jump_target(Addr address, UWord length)
{
    enum { SHORT_JUMP = 0xeb, NEAR_JUMP = 0xe9 };
    const UChar *code = (const UChar *)address;
    if (*code != SHORT_JUMP && *code != NEAR_JUMP)
        return 0;
    return address + length + (*code == NEAR_JUMP ? *(const Int *)(code + 1) : (Char)code[1]);
}

static void describe_branch(Instruction *instruction)
{
    enum { RETURN_OPCODE = 0xc3 };
    instruction->is_return = *(const UChar *)instruction->address == RETURN_OPCODE;
}
#endif
/* NOLINTEND(performance-no-int-to-ptr) */

static Bool jumps_to_own_entry(Addr address, UWord length)
{
    const HChar *name, *target = jump_target(address, length) ? followed_function(jump_target(address, length)) : NULL;
    return target && VG_(get_fnname)(VG_(current_DiEpoch)(), address, &name) && VG_(strcmp)(name, target) == 0;
}

static const Instruction *describe(Addr address, UWord length)
{
    const HChar *name;
    DiEpoch epoch = VG_(current_DiEpoch)();
    Instruction *instruction = VG_(calloc)("oracle", 1, sizeof *instruction);
    instruction->address = address;
    instruction->length = length;
    instruction->has_name = VG_(get_fnname)(epoch, address, &name);
    instruction->is_generated = instruction->has_name && VG_(strncmp)(name, "zf", 2) == 0;
    describe_branch(instruction);
    instruction->function = followed_function(address);
    instruction->loops = instruction->is_generated && jumps_to_own_entry(address, length);
    instruction->part = part_at(address);
    instruction->file = VG_(am_find_nsegment)(address)->ino;
    return instruction;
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
        const Instruction *instruction = describe(statement->Ist.IMark.addr, statement->Ist.IMark.len);
        IRExpr *sp = read_register(block, layout->offset_SP), *argument = read_register(block, FIRST_ARGUMENT_OFFSET);
        IRExpr **arguments = mkIRExprVec_3(mkIRExpr_HWord((HWord)instruction), sp, argument);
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
