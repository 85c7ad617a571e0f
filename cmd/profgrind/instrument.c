#include "profgrind/instrument.h"

#include "pub_tool_options.h"

#include "profgrind/allocators.h"
#include "profgrind/dispatch.h"
#include "profgrind/foresight.h"
#include "profgrind/rest.h"
#include "profgrind/routines.h"
#include "profgrind/turns.h"

/* valgrind allows no more in a block. */
enum { MAX_BLOCK_INSTRUCTIONS = 100 };

typedef struct {
    IRSB *out;
    CodeRange here;
    Addr address, next; /* of the last instruction, and of the one after it */
    /* The instructions that are not yet counted: */
    Addr start;
    UChar lengths[MAX_BLOCK_INSTRUCTIONS];
    UInt count;
    bool moves_stack;
} Translation;

/* Turns off jump chasing and loop unrolling, which would hide calls and run instructions speculatively. */
void instrument_init(void)
{
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
    VG_(clo_vex_control).iropt_register_updates_default = VG_(clo_px_file_backed) = VexRegUpdSpAtMemAccess;
}

/* On AArch64, valgrind cannot hand its pointer to the registers to every helper, so the tool keeps its own. */
static char *running_registers;

/* The layout of valgrind's thread state is private. So this finds the registers in it by writing a known value to the
 * second shadow registers, and searching for that value. */
void instrument_before_code(ThreadId thread)
{
    static const UWord mark = 0x70726f666772696e;
    static SizeT offset;
    if (!UNPUSHED)
        return;
    char *state = VG_(get_ThreadState)(thread);
    if (!offset)
        VG_(set_shadow_regs_area)(thread, 2, 0, sizeof mark, (const UChar *)&mark);
    for (SizeT tried = 0; !offset; tried += sizeof mark)
        offset = *(UWord *)(state + tried + 2 * sizeof(Registers)) == mark ? tried : 0;
    running_registers = state + offset;
}

static IRExpr *word(UWord value)
{
    return mkIRExpr_HWord(value);
}

static IRExpr *typed_value(IRSB *out, IRType type, IRExpr *expression)
{
    IRTemp temporary = newIRTemp(out->tyenv, type);
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, expression));
    return IRExpr_RdTmp(temporary);
}

static IRExpr *value(IRSB *out, IRExpr *expression)
{
    return typed_value(out, Ity_I64, expression);
}

static IRExpr *get(IRSB *out, Int offset)
{
    return value(out, IRExpr_Get(offset, Ity_I64));
}

static IRExpr *registers(IRSB *out)
{
    return UNPUSHED ? value(out, IRExpr_Load(Iend_LE, Ity_I64, word((UWord)&running_registers))) : IRExpr_GSPTR();
}

static IRExpr *plus(IRSB *out, IRExpr *base, UWord amount)
{
    return value(out, IRExpr_Binop(Iop_Add64, base, word(amount)));
}

static IRExpr *slot_address(IRSB *out, UWord slot)
{
    return plus(out, get(out, CURSOR_OFFSET(slots)), slot * sizeof(Slot));
}

/* `guard` may be NULL. */
static void call_with_registers(IRSB *out, const char *name, void *function, IRExpr **arguments, IRExpr *guard)
{
    IRDirty *call = unsafeIRDirty_0_N(0, name, VG_(fnptr_to_fnentry)(function), arguments);
    call->guard = guard ? guard : call->guard;
    call->nFxState = 2;
    call->fxState[0] =
        (__typeof__(call->fxState[0])){function == turns_on_entry ? Ifx_Modify : Ifx_Read, 0, sizeof(Registers), 0, 0};
    call->fxState[1] = (__typeof__(call->fxState[1])){Ifx_Modify, sizeof(Registers), sizeof(Cursor), 0, 0};
    call->mFx = Ifx_Modify;
    call->mAddr = word((UWord)&self);
    call->mSize = sizeof self;
    addStmtToIRSB(out, IRStmt_Dirty(call));
}
#define CALL_WITH_TARGET(out, function, argument, target, guard) \
    call_with_registers(out, #function, function, mkIRExprVec_3(registers(out), word((UWord)(argument)), target), guard)

static bool writes_stack_pointer(const IRStmt *statement)
{
    return statement->tag == Ist_Put && statement->Ist.Put.offset == STACK_POINTER;
}

/* The first statement that gives the stack pointer a value that is not derived from it or from the frame pointer; or
 * NULL. The sum of two registers does not count as derived, since libgcc's unwinder computes its target that way. */
static const IRStmt *find_stack_move(const IRSB *block)
{
    bool is_derived[block->tyenv->types_used + 1];
    for (Int i = 0; i < block->stmts_used; i++) {
        const IRStmt *statement = block->stmts[i];
        bool writes_sp = writes_stack_pointer(statement);
        if (statement->tag == Ist_Dirty && statement->Ist.Dirty.details->tmp != IRTemp_INVALID)
            is_derived[statement->Ist.Dirty.details->tmp] = false;
        if (statement->tag == Ist_CAS)
            is_derived[statement->Ist.CAS.details->oldLo] = false;
        if (statement->tag == Ist_LLSC)
            is_derived[statement->Ist.LLSC.result] = false;
        if (statement->tag != Ist_WrTmp && !writes_sp)
            continue;
        const IRExpr *data = writes_sp ? statement->Ist.Put.data : statement->Ist.WrTmp.data;
        if (data->tag == Iex_Binop && (data->Iex.Binop.op != Iop_Add64 || data->Iex.Binop.arg2->tag == Iex_Const))
            data = data->Iex.Binop.arg1;
        bool derives = data->tag == Iex_Get
                           ? data->Iex.Get.offset == STACK_POINTER || data->Iex.Get.offset == FRAME_POINTER
                           : data->tag == Iex_RdTmp && is_derived[data->Iex.RdTmp.tmp];
        if (!writes_sp)
            is_derived[statement->Ist.WrTmp.tmp] = derives;
        else if (!derives)
            return statement;
    }
    return NULL;
}

static void note_stack_move(Translation *translation)
{
    IRSB *out = translation->out;
    IRExpr *earlier = get(out, CURSOR_OFFSET(moved_from));
    IRExpr *is_first = typed_value(out, Ity_I1, IRExpr_Binop(Iop_CmpEQ64, earlier, word(0)));
    IRExpr *from = value(out, IRExpr_ITE(is_first, get(out, STACK_POINTER), earlier));
    addStmtToIRSB(out, IRStmt_Put(CURSOR_OFFSET(moved_from), from));
    translation->moves_stack = true;
}

static void count_instructions(Translation *translation, bool defers)
{
    IRSB *out = translation->out;
    if (translation->count == 0)
        return;
    const Block *block =
        code_block(translation->here.function, translation->start, translation->lengths, translation->count);
    translation->count = 0;
    if (defers) {
        addStmtToIRSB(out, IRStmt_Put(CURSOR_OFFSET(deferred), word((UWord)block)));
        return;
    }
    IRExpr *slot = slot_address(out, block->slot);
    IRExpr *count = value(out, IRExpr_Load(Iend_LE, Ity_I64, slot));
    addStmtToIRSB(out, IRStmt_Store(Iend_LE, slot, plus(out, count, 1)));
    IRExpr *clock = plus(out, get(out, CURSOR_OFFSET(clock)), block->key.instructions);
    addStmtToIRSB(out, IRStmt_Put(CURSOR_OFFSET(clock), clock));
    for (const Place *place = block->places; place < block->places + block->place_count; place++)
        if (place_excludes(place))
            call_with_registers(out, "dispatch_excluded", dispatch_excluded,
                                mkIRExprVec_2(registers(out), word((UWord)place)), NULL);
}

static Site *site_here(const Translation *translation, Addr back, bool keeps_edge)
{
    return code_site(translation->here.function, translation->address, back, keeps_edge);
}

static Function *function_near(const Translation *translation, Addr address)
{
    const CodeRange *here = &translation->here;
    return address >= here->start && address < here->end ? here->function : code_function_at(address);
}

static void call_in_own_file(const Translation *translation, Addr target, Addr back)
{
    IRSB *out = translation->out;
    Site *site = code_direct_site(translation->here.function, translation->address, back, target);
    IRExpr *edge = value(out, IRExpr_Load(Iend_LE, Ity_I64, slot_address(out, site->slot)));
    CALL_WITH_TARGET(out, dispatch_direct_call, site, edge, NULL);
}

/* `back` is 0 for a jump. */
static void go_directly(Translation *translation, Addr target, Addr back, IRExpr *guard)
{
    IRSB *out = translation->out;
    const Function *function = function_near(translation, target);
    if (function == translation->here.function && !back)
        return;
    if (back && !function->is_stub && function->object && function->object == translation->here.function->object) {
        call_in_own_file(translation, target, back);
        return;
    }
    Site *site = site_here(translation, back, true);
    if (function->is_stub)
        addStmtToIRSB(out, IRStmt_Put(CURSOR_OFFSET(pending), word((UWord)site)));
    else if (!back)
        CALL_WITH_TARGET(out, dispatch_jump, site, word(target), guard);
    else
        CALL_WITH_TARGET(out, dispatch_call, site, word(target), NULL);
}

/* Most indirect jumps belong to a switch and stay in the function. A jump to the function's entry is a tail call. */
static void jump_indirectly(Translation *translation, IRExpr *target)
{
    IRSB *out = translation->out;
    const CodeRange *here = &translation->here;
    Addr start = here->start + (here->start == here->function->entry);
    IRExpr *leaves = NULL;
    if (here->end && !translation->moves_stack)
        leaves =
            typed_value(out, Ity_I1, IRExpr_Binop(Iop_CmpLE64U, word(here->end - start), plus(out, target, -start)));
    CALL_WITH_TARGET(out, dispatch_jump, site_here(translation, 0, true), target, leaves);
}

/* After any other kind of end, valgrind's scheduler runs, and dispatch_catch_up finds where the thread has got to. */
static void end_block(Translation *translation)
{
    IRSB *out = translation->out;
    Addr target = out->next->tag == Iex_Const ? out->next->Iex.Const.con->Ico.U64 : 0;
    count_instructions(translation, out->jumpkind == Ijk_ClientReq || out->jumpkind == Ijk_Sys_syscall);
    if (out->jumpkind == Ijk_Yield)
        addStmtToIRSB(out, IRStmt_Put(CURSOR_OFFSET(has_paused), word(true)));
    /* A call of the next instruction only fetches its address. */
    bool calls = out->jumpkind == Ijk_Call && target != translation->next && is_real_call(translation->address);
    /* A jump through a pointer to the function's own entry is a call, even if valgrind has found a constant there. */
    bool calls_itself = target && target == translation->here.function->entry && is_register_jump(translation->next);
    if (target && !calls_itself && (out->jumpkind == Ijk_Boring || out->jumpkind == Ijk_Call))
        go_directly(translation, target, calls ? translation->next : 0, NULL);
    else if (calls)
        CALL_WITH_TARGET(out, dispatch_call, site_here(translation, translation->next, true), out->next, NULL);
    else if (out->jumpkind == Ijk_Ret)
        CALL_WITH_TARGET(out, dispatch_return, site_here(translation, 0, false), out->next, NULL);
    else if (out->jumpkind == Ijk_Boring)
        jump_indirectly(translation, out->next);
}

/* valgrind checks the time slice only now and then. So if turns_on_entry ends the slice, the block yields at once, and
 * runs again from the function's entry. */
static void watch_entry(IRSB *out, const Function *function)
{
    const RoleSet *roles = function->entry_roles;
    if (roles && roles->opens_with_helpers) {
        IRExpr *watches = value(out, IRExpr_Load(Iend_LE, Ity_I64, word((UWord)&turns_watch_entries)));
        call_with_registers(out, "turns_on_entry", turns_on_entry, mkIRExprVec_2(registers(out), word((UWord)roles)),
                            typed_value(out, Ity_I1, IRExpr_Binop(Iop_CmpNE64, watches, word(0))));
        IRExpr *left = typed_value(out, Ity_I32, IRExpr_Get(SLICE_COUNTER, Ity_I32));
        IRExpr *is_over = typed_value(out, Ity_I1, IRExpr_Binop(Iop_CmpEQ32, left, IRExpr_Const(IRConst_U32(0))));
        addStmtToIRSB(out, IRStmt_Exit(is_over, Ijk_Yield, IRConst_U64(function->entry), out->offsIP));
    }
    if (roles && roles->plan.routine)
        call_with_registers(out, "routines_on_entry", routines_on_entry,
                            mkIRExprVec_2(registers(out), word(roles->plan.routine)), NULL);
    if (roles && roles->plan.allocator.kind)
        call_with_registers(out, "allocators_on_entry", allocators_on_entry,
                            mkIRExprVec_2(registers(out), word((UWord)&roles->plan.allocator)), NULL);
}

static void watch_laps(IRSB *out, Function *function, Addr start, SizeT length)
{
    LapBlock *block = allocate(sizeof *block);
    *block = (LapBlock){function, start, start + length, .rank = 0};
    IRExpr *is_ignored = value(out, IRExpr_Load(Iend_LE, Ity_I64, word((UWord)&block->is_ignored)));
    call_with_registers(out, "dispatch_benchmark", dispatch_benchmark,
                        mkIRExprVec_2(registers(out), word((UWord)block)),
                        typed_value(out, Ity_I1, IRExpr_Binop(Iop_CmpEQ64, is_ignored, word(0))));
}

/* valgrind has a helper for the instruction that reads the processor's clock. */
static void watch_clock(Translation *translation, const IRStmt *statement)
{
    const char *helper = statement->tag == Ist_Dirty ? statement->Ist.Dirty.details->cee->name : "";
    if (!VG_(strstr)(helper, "RDTSC") && !VG_(strstr)(helper, "CNTVCT"))
        return;
    count_instructions(translation, false);
    call_with_registers(translation->out, "dispatch_benchmark", dispatch_benchmark,
                        mkIRExprVec_2(registers(translation->out), word(0)), NULL);
}

static void begin_instruction(Translation *translation, const IRStmt *mark, bool may_fall)
{
    Addr address = mark->Ist.IMark.addr;
    if (may_fall && translation->here.end && address >= translation->here.end) {
        CodeRange there = code_locate(address);
        if (there.function != translation->here.function && !there.function->is_stub) {
            count_instructions(translation, false);
            CALL_WITH_TARGET(translation->out, dispatch_fall, site_here(translation, 0, true), word(address), NULL);
            graph_fit(translation->here.function);
            translation->here = there;
        }
    }
    if (translation->count == 0)
        translation->start = address;
    translation->lengths[translation->count++] = mark->Ist.IMark.len;
    translation->address = address;
    translation->next = address + mark->Ist.IMark.len;
}

/* In a redirected block, where nraddr differs from readdr, other code runs in place of the function that was called. */
static IRSB *instrument_function(const IRSB *original, const VgCallbackClosure *closure, Translation *translation)
{
    const IRStmt *move = find_stack_move(original);
    if (closure->nraddr == translation->here.function->entry)
        watch_entry(translation->out, translation->here.function);
    for (Int i = 0; i < original->stmts_used; i++) {
        IRStmt *statement = original->stmts[i];
        if (statement->tag == Ist_IMark)
            begin_instruction(translation, statement, closure->nraddr == closure->readdr);
        if (statement->tag == Ist_Exit && statement->Ist.Exit.jk == Ijk_Boring) {
            count_instructions(translation, false);
            go_directly(translation, statement->Ist.Exit.dst->Ico.U64, 0, statement->Ist.Exit.guard);
        }
        if (plan.settings.timing != TIMED_WHOLE)
            watch_clock(translation, statement);
        if (statement == move)
            note_stack_move(translation);
        addStmtToIRSB(translation->out, statement);
    }
    end_block(translation);
    graph_fit(translation->here.function);
    return translation->out;
}

static IRSB *instrument_stub(IRSB *original)
{
    UWord instructions = 0;
    bool pushes = false;
    for (Int i = 0; i < original->stmts_used; i++) {
        instructions += original->stmts[i]->tag == Ist_IMark;
        pushes |= writes_stack_pointer(original->stmts[i]);
    }
    if (UNPUSHED && pushes)
        CALL_WITH_TARGET(original, dispatch_binding, instructions, original->next, NULL);
    else
        CALL_WITH_TARGET(original, dispatch_stub, instructions, original->next, NULL);
    return original;
}

static bool wakes_tool(const RoleSet *roles)
{
    return roles && roles->wakes_tool;
}

static const RoleSet *find_waking_roles(const IRSB *block, CodeRange here)
{
    for (Int i = 0; i < block->stmts_used; i++) {
        Addr address = block->stmts[i]->tag == Ist_IMark ? block->stmts[i]->Ist.IMark.addr : 0;
        if (!address)
            continue;
        here = here.end && address >= here.end ? code_locate(address) : here;
        const RoleSet *roles = address == here.function->entry ? here.function->entry_roles : here.function->roles;
        if (wakes_tool(roles) || wakes_tool(roles = code_fragment_at(here.function, address)))
            return roles;
    }
    return NULL;
}

/* This kind of jump makes the scheduler discard the translations of a range, and then go on at the same address. */
static IRSB *wake_instead(const IRSB *original, Addr address, const RoleSet *waking)
{
    IRSB *out = emptyIRSB();
    addStmtToIRSB(out, IRStmt_Dirty(unsafeIRDirty_0_N(0, "rest_wake", VG_(fnptr_to_fnentry)(rest_wake),
                                                      mkIRExprVec_1(word((UWord)waking)))));
    addStmtToIRSB(out, IRStmt_Put(offsetof(Registers, guest_CMSTART), word(VKI_PAGE_SIZE)));
    addStmtToIRSB(out, IRStmt_Put(offsetof(Registers, guest_CMLEN), word(-(UWord)VKI_PAGE_SIZE)));
    out->offsIP = original->offsIP;
    out->next = word(address);
    out->jumpkind = Ijk_InvalICache;
    return out;
}

static IRSB *instrument_at_rest(IRSB *original, Addr address)
{
    const RoleSet *waking = find_waking_roles(original, code_locate(address));
    if (waking)
        return wake_instead(original, address, waking);
    const IRStmt *move = find_stack_move(original);
    if (!move)
        return original;
    IRSB *out = deepCopyIRSBExceptStmts(original);
    for (Int i = 0; i < original->stmts_used; i++) {
        if (original->stmts[i] == move)
            call_with_registers(out, "rest_on_move", rest_on_move, mkIRExprVec_2(registers(out), move->Ist.Put.data),
                                NULL);
        addStmtToIRSB(out, original->stmts[i]);
    }
    return out;
}

IRSB *instrument(VgCallbackClosure *closure, IRSB *original, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word, IRType host_word)
{
    (void)layout, (void)host, (void)guest_word, (void)host_word;
    rest_note_translation();
    if (is_resting())
        return rests_for_good() ? original : instrument_at_rest(original, closure->nraddr);
    CodeRange here = code_locate(closure->nraddr);
    if (!here.function->may_have_laps)
        foresight_note(closure->nraddr);
    if (here.function->is_stub)
        return instrument_stub(original);
    Translation translation = {.out = deepCopyIRSBExceptStmts(original), .here = here};
    if (here.function->may_have_laps)
        watch_laps(translation.out, here.function, closure->nraddr, extents->len[0]);
    return instrument_function(original, closure, &translation);
}
