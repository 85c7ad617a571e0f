#include "profgrind/transfers.h"

#include "pub_tool_oset.h"

#include "profgrind/counts.h"
#include "profgrind/machine.h"
#include "profgrind/markers.h"
#include "profgrind/regions.h"
#include "profgrind/routines.h"
#include "profgrind/tests.h"

typedef struct {
    Addr top;
    ULong maker;
} MadeStack;

bool has_fibers;
static OSet *made_stacks;

static void note_made_stack(Addr context)
{
    Addr start, size;
    if (!read_program(context + CONTEXT_STACK_START, &start, sizeof start) ||
        !read_program(context + CONTEXT_STACK_SIZE, &size, sizeof size))
        return;
    has_fibers = true;
    if (!made_stacks)
        made_stacks = VG_(OSetGen_Create)(0, NULL, VG_(malloc), "profgrind.stacks", VG_(free));
    MadeStack *stack = VG_(OSetGen_Lookup)(made_stacks, &(Addr){start + size});
    if (!stack) {
        stack = VG_(OSetGen_AllocNode)(made_stacks, sizeof *stack);
        stack->top = start + size;
        VG_(OSetGen_Insert)(made_stacks, stack);
    }
    stack->maker = self->run->number;
}

ULong transfers_maker_of_stack(Addr sp)
{
    enum { ROOM_FOR_ARGUMENTS = 512 };
    if (!made_stacks)
        return 0;
    VG_(OSetGen_ResetIterAt)(made_stacks, &sp);
    MadeStack *stack = VG_(OSetGen_Next)(made_stacks);
    if (!stack || stack->top - sp > ROOM_FOR_ARGUMENTS)
        return 0;
    ULong maker = stack->maker;
    VG_(OSetGen_FreeNode)(made_stacks, VG_(OSetGen_Remove)(made_stacks, &stack->top));
    return maker;
}

static void do_duties(const RoleSet *roles, Function *function)
{
    UInt duties = roles->plan.duties;
    if ((duties & STARTS_COUNTING) && !regions_are_started()) {
        regions_start(true);
        counts_notice(NOTICE_STARTED, roles->number);
    }
    if (duties & MAKES_CONTEXT)
        note_made_stack(register_of(self->id, argument_register(1)));
    if (duties & (BEGINS_MARKER | ENDS_MARKER))
        markers_on_entry(roles, register_of(self->id, argument_register(1)));
    if (is_of_suite(&roles->plan))
        tests_on_entry(roles, function);
    regions_follow_windows(roles);
}

void transfers_charge_stub(Site *site, UInt instructions)
{
    accounts_charge_place(top_node(), &site->place, instructions, (Cost){0});
    if (site->place.fragment)
        frames_exclude(&site->place, instructions);
}

static const StackState *stack_state_at(const Site *site)
{
    return stack_state_enter(top_node()->key.scope->key.state, site->place.fragment, false);
}

static const StackState *callee_stack_state(const StackState *from, const Function *function, const RoleSet *roles)
{
    return stack_state_enter(from, roles, function->latest != NULL);
}

static bool excludes(const RoleSet *roles)
{
    return roles && roles->excludes;
}

static UInt kind_of(const Transfer *transfer)
{
    const Function *function = transfer->function;
    const Site *site = transfer->site;
    UInt tail = is_call(transfer) ? 0 : EDGE_IS_TAIL;
    if (transfer->target == function->entry)
        return tail | EDGE_IS_ENTRY;
    /* Only the site of a real jump has a slot. */
    bool borrows = tail && site->slot && function->object && function->object == site->key.function->object;
    return tail | (borrows ? EDGE_BORROWS : 0);
}

static Edge *enter(Transfer transfer, bool is_binding)
{
    Function *function = transfer.function;
    Site *site = transfer.site;
    const Frame *caller = self->cursor.top;
    bool is_entry = transfer.target == function->entry;
    const RoleSet *roles = is_entry ? function->entry_roles : function->roles;
    Addr sp = is_call(&transfer) || is_entry ? transfer.sp : caller->sp;
    bool has_own_return = !is_call(&transfer) && sp != caller->sp;
    Addr back = is_call(&transfer) ? site->key.back : has_own_return ? return_address(self->id, sp) : caller->back;
    bool is_event = roles && roles->is_event;
    /* The instructions of an edge's stub are drained with the callee's scope. So they stay on the edge only if the
     * callee has all the accounts of the calling site. */
    bool is_plain = !is_event && !is_binding && !has_own_return &&
                    !(transfer.stub && (excludes(roles) || excludes(site->place.fragment)));
    if (!is_plain && transfer.stub)
        transfers_charge_stub(site, transfer.stub);
    if (is_event)
        do_duties(roles, function);

    Call *calls = NULL;
    const StackState *from = stack_state_at(site), *state = callee_stack_state(from, function, roles);
    state = state == from ? from : regions_open(roles, from, state, &calls);
    if (is_plain && calls && transfer.stub)
        transfers_charge_stub(site, transfer.stub);
    regions_refresh();
    struct EdgeKey key = {
        .site = site, .back = back, .stub = is_plain && !calls ? transfer.stub : 0, .kind = kind_of(&transfer)};
    Edge *edge = frames_edge_to(key, function, state);
    Frame *frame = frames_push(edge, sp, back);
    edge->count++;
    if (has_own_return)
        frame->exit = 0;
    if (calls)
        frame_extras(frame)->calls = calls;
    if (is_binding) {
        frame_extras(frame)->binding = site;
        /* On AArch64, a stub runs the same first block whether it is bound or not, so that block is not a cost of
         * binding. */
        routines_on_binding(edge, transfer.stub + (UNPUSHED ? 0 : self->last_stub));
    }
    if (is_event && roles->plan.at_exit)
        frame_extras(frame)->at_exit = roles->plan.at_exit;
    return is_plain && !calls ? edge : NULL;
}

void transfers_leave(void)
{
    Extras extras = frames_pop();
    regions_end_calls(extras.calls);
    if (extras.at_exit)
        tests_step(extras.at_exit);
    if (extras.run && extras.run->kind == RUN_OF_HANDLER) {
        self->cursor.pending = extras.run->pending_below;
        self->is_collecting = extras.run->was_collecting;
        regions_touch_thread();
    }
    if (extras.run)
        VG_(free)(extras.run);
}

static Frame *tail_caller_in(const Function *function)
{
    for (Frame *frame = self->cursor.top;; frame--) {
        if (frame_node(frame)->key.function == function)
            return frame;
        if (!(frame->edge->key.kind & EDGE_IS_TAIL) || frame == self->frames + self->run->first)
            return NULL;
    }
}

/* Only code that rewrites a stack makes a function return anywhere but to its caller. A retpoline does that too, but
 * from a call into the middle of itself. */
static void check_return(const Transfer *transfer)
{
    const Frame *top = self->cursor.top;
    if (top->sp + RETURN_ADDRESS_SIZE == transfer->sp && top->edge->key.kind == EDGE_IS_ENTRY &&
        top->back != transfer->target && frame_node(top - 1)->key.function != transfer->function)
        regions_notice_counting(NOTICE_LOST_TRACK);
}

/* On AArch64 a call does not move the stack pointer, so several frames may share one `sp`. A jump may land in any of
 * those frames, or in their caller. Returns the frame, or NULL if it is none of them. */
static const Frame *frame_of_jump(const Transfer *transfer)
{
    const Frame *caller = self->cursor.top, *match = NULL;
    for (; caller->sp == transfer->sp; caller--)
        match = !match && frame_function(caller) == transfer->function ? caller : match;
    bool may_be_caller = caller->sp == UNKNOWN_SP && transfer->has_moved && !match;
    return may_be_caller || frame_function(caller) == transfer->function ? caller : match;
}

/* On AArch64, where frames may share one `sp`, a return pops only its own call. */
static void leave_frames_below(const Transfer *transfer)
{
    for (const Frame *top = self->cursor.top; top->sp < transfer->sp; top = self->cursor.top) {
        bool is_last = UNPUSHED && transfer->is_return && !(top->edge->key.kind & EDGE_IS_TAIL) &&
                       top->back == transfer->target && top->sp + UNPUSHED == transfer->sp;
        transfers_leave();
        if (is_last)
            return;
    }
    const Frame *landing = UNPUSHED && is_jump_within(transfer) ? frame_of_jump(transfer) : NULL;
    while (landing && self->cursor.top > landing)
        transfers_leave();
}

static Edge *jump(Transfer transfer)
{
    const Frame *before = self->cursor.top;
    if (transfer.is_return)
        check_return(&transfer);
    if (before->sp < transfer.sp && transfer.stub) {
        transfers_charge_stub(transfer.site, transfer.stub);
        transfer.stub = 0;
    }
    leave_frames_below(&transfer);
    bool is_entry = transfer.target == transfer.function->entry;
    const Frame *frame = is_entry && !transfer.is_return ? NULL : tail_caller_in(transfer.function);
    if (frame || (!is_entry && self->cursor.top->sp == UNKNOWN_SP)) {
        if (transfer.stub)
            transfers_charge_stub(transfer.site, transfer.stub);
        while (frame && self->cursor.top > frame)
            transfers_leave();
        if (!frame)
            frames_replace_top(transfer.function);
        regions_refresh();
        return NULL;
    }
    bool has_popped = self->cursor.top != before;
    Function *jumper = top_node()->key.function;
    if (transfer.site->key.function != jumper)
        transfer.site = code_site(jumper, jumper->entry, 0, false);
    Edge *edge = enter(transfer, false);
    return has_popped ? NULL : edge;
}

/* A stub whose function is not yet bound pushes two words, and jumps to the loader. */
static bool leads_to_loader(const Transfer *transfer)
{
    Addr caller_sp = self->cursor.top->sp;
    if (UNPUSHED)
        return transfer->has_pushed;
    return transfer->stub && (is_call(transfer) ? return_address(self->id, transfer->sp) != transfer->site->key.back
                                                : transfer->sp < caller_sp && caller_sp != UNKNOWN_SP);
}

Edge *transfers_follow(Transfer transfer)
{
    const Frame *top = self->cursor.top;
    if (leads_to_loader(&transfer))
        return enter(transfer, true);
    /* The loader has found the function, and jumps to it as the stub will from now on. */
    if (top->extras && top->extras->binding && !is_call(&transfer) && !transfer.is_return && transfer.sp > top->sp) {
        transfer.site = top->extras->binding;
        transfers_leave();
        transfers_follow(transfer);
        return NULL;
    }
    return is_call(&transfer) ? enter(transfer, false) : jump(transfer);
}

static void attach_run(Run *run)
{
    run->below = self->run;
    run->first = self->cursor.top - self->frames;
    self->run = frame_extras(self->cursor.top)->run = run;
}

static const StackState *first_stack_state_of(const Run *run, const Site *site, const Function *function)
{
    return run->kind == RUN_OF_HANDLER ? handler_stack_state
                                       : callee_stack_state(stack_state_at(site), function, function->roles);
}

/* The function that goes on when the code at the transfer's target has returned. */
static Function *bottom_function(const Run *run, const Transfer *transfer, Addr back)
{
    if (is_call(transfer))
        return transfer->site->key.function;
    if (transfer->target != transfer->function->entry)
        return transfer->function;
    return code_is_executable(back)    ? code_function_at(back)
           : run->kind == RUN_OF_FIBER ? &generated_code
                                       : &no_function;
}

/* No return pops a run's first frame, so the frames of other stacks are never compared with this stack's pointer. */
void transfers_begin_run(Run *run, Transfer transfer)
{
    self->cursor.pending = &no_site;
    bool enters = is_call(&transfer) || transfer.target == transfer.function->entry;
    Addr back = enters ? return_address(self->id, transfer.sp) : 0;
    Function *first = bottom_function(run, &transfer, back);
    const StackState *state =
        enters && run->kind == RUN_OF_THREAD ? first_stack_state : first_stack_state_of(run, transfer.site, first);
    state = first->roles ? regions_reopen(first->roles, stack_state_at(transfer.site), state, NULL) : state;
    frames_push(frames_edge_to((struct EdgeKey){.site = transfer.site}, first, state), UNKNOWN_SP, 0);
    attach_run(run);
    if (!is_call(&transfer))
        transfer.site = first == &no_function ? &no_site : code_site(first, back, 0, false);
    if (enters)
        enter(transfer, false);
}

void transfers_resume_frame(const Frame *kept, Site *site, Extras extras)
{
    Edge *edge = kept->edge;
    const struct NodeKey *node = &edge->key.callee->key;
    if (edge->key.caller != top_node() || edge->key.site != site || node->scope->key.ambient != self->ambient ||
        *edge->callee_latest != edge->outer) {
        const RoleSet *roles = edge->key.kind & EDGE_IS_ENTRY ? node->function->entry_roles : node->function->roles;
        const StackState *from = stack_state_at(site), *state = callee_stack_state(from, node->function, roles);
        if (extras.run && extras.run->kind == RUN_OF_HANDLER)
            state = handler_stack_state;
        else if (state != from)
            state = regions_reopen(roles, from, state, extras.calls);
        edge = frames_edge_to((struct EdgeKey){.site = site, .back = kept->back, .kind = edge->key.kind},
                              node->function, state);
    }
    Frame *frame = frames_push(edge, kept->sp, kept->back);
    frame->exit = kept->exit ? frame->exit : 0;
    if (extras.calls || extras.binding || extras.at_exit)
        *frame_extras(frame) = (Extras){.calls = extras.calls, .binding = extras.binding, .at_exit = extras.at_exit};
    if (extras.run)
        attach_run(extras.run);
}
