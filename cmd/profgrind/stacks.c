#include "profgrind/stacks.h"

#include "pub_tool_oset.h"

#include "profgrind/machine.h"
#include "profgrind/regions.h"

/* The bytes that code which switches stacks may push or pop beyond its frame. */
enum { SLACK = 256 };
/* Suspended fibers are searched from the stack pointer downwards. The only ones that come before the right fiber are
 * those whose stacks are arrays in its frames, so a few tries are enough. */
enum { MAX_CANDIDATES = 16 };

typedef struct {
    Addr key;       /* ~low of its top run, so that the set is in descending order of address */
    ULong moment;   /* when it was suspended */
    Run *top;       /* its own run, or a handler's on top of it; `first` is relative to `frames` */
    UInt count;     /* of frames */
    Frame frames[]; /* followed by as many Extras */
} Fiber;

static OSet *suspended;
static ULong runs_begun, suspensions;

static Extras *extras_of(Fiber *fiber)
{
    return (Extras *)(fiber->frames + fiber->count);
}

static Run *new_run(UInt kind, Addr high)
{
    Run *run = VG_(malloc)("profgrind.run", sizeof *run);
    *run = (Run){.kind = kind, .low = high, .high = high, .left_at = &no_site, .number = ++runs_begun};
    return run;
}

bool is_on_own_stack(ThreadId thread, Addr sp)
{
    return VG_(thread_get_stack_max)(thread) - sp <= VG_(thread_get_stack_size)(thread);
}

/* Whether the transfer goes on in one of the run's frames, which end at `last`. */
static bool lands_in(const Run *run, const Frame *frames, const Frame *last, const Transfer *transfer)
{
    Addr sp = transfer->sp + (is_jump_within(transfer) ? UNPUSHED : 0);
    if (sp + SLACK < run->low || (run->kind != RUN_OF_THREAD && sp > run->high + RETURN_ADDRESS_SIZE))
        return false;
    const Frame *owner = last, *first = frames + run->first;
    while (owner > first && owner->sp < sp)
        owner--;
    if (sp <= (owner == last ? run->low : owner[1].sp) + SLACK)
        return true;
    const Function *function = is_call(transfer) ? transfer->site->key.function : transfer->function;
    for (; is_call(transfer) || transfer->target != function->entry; owner--) {
        if (frame_node(owner)->key.function == function)
            return true;
        if (owner == first || !(owner->edge->key.kind & EDGE_IS_TAIL))
            break;
    }
    return false;
}

/* Of `top` and the runs below it, whose frames end at `last`, the run in which the transfer lands; or NULL. */
static Run *landing_run(Run *top, const Frame *frames, const Frame *last, const Transfer *transfer)
{
    Run *run = top;
    for (; run && !lands_in(run, frames, last, transfer); run = run->below)
        last = frames + run->first - 1;
    return run;
}

static void drop(Fiber *fiber)
{
    for (UInt i = fiber->count; i-- > 0;) {
        regions_end_calls(extras_of(fiber)[i].calls);
        if (extras_of(fiber)[i].run)
            VG_(free)(extras_of(fiber)[i].run);
    }
    VG_(OSetGen_FreeNode)(suspended, fiber);
}

/* Takes the fiber's run off the thread, with the handlers that run on it. */
static void suspend(Run *run)
{
    if (!suspended)
        suspended = VG_(OSetGen_Create)(0, NULL, VG_(malloc), "profgrind.fibers", VG_(free));
    UInt first = run->first, count = self->cursor.top - self->frames + 1 - first;
    Fiber *fiber = VG_(OSetGen_AllocNode)(suspended, sizeof *fiber + count * (sizeof(Frame) + sizeof(Extras)));
    *fiber = (Fiber){.key = ~self->run->low, .moment = ++suspensions, .top = self->run, .count = count};
    for (UInt i = count; i-- > 0;) {
        fiber->frames[i] = *self->cursor.top;
        Extras *extras = &extras_of(fiber)[i];
        *extras = frames_pop();
        if (extras->run)
            extras->run->first -= first;
    }
    run->below = NULL;
    Fiber *overwritten = VG_(OSetGen_Remove)(suspended, &fiber->key);
    if (overwritten)
        drop(overwritten);
    VG_(OSetGen_Insert)(suspended, fiber);
}

/* Makes `run` the top run. Fibers above it are suspended, and signal handlers that ran on it are ended. */
static void return_to(const Run *run)
{
    while (self->run != run) {
        Run *fiber = self->run;
        while (fiber != run && fiber->kind != RUN_OF_FIBER)
            fiber = fiber->below;
        if (fiber != run)
            suspend(fiber);
        else
            transfers_leave();
    }
}

/* Suspends the fibers above the run with that number, or all fibers if that run is not open. */
static void return_to_maker(ULong maker)
{
    Run *base = self->run;
    for (Run *run = self->run; run->number != maker && run->below; run = run->below)
        base = run->kind == RUN_OF_FIBER ? run->below : base;
    return_to(base);
    regions_refresh();
}

/* A finished fiber looks the same as a suspended one. So if several match, the one that was suspended last is taken to
 * own the memory. */
static Fiber *find_suspended(const Transfer *transfer)
{
    Fiber *found = NULL, *fiber;
    if (suspended)
        VG_(OSetGen_ResetIterAt)(suspended, &(Addr){~(transfer->sp + SLACK)});
    for (UInt i = 0; suspended && i < MAX_CANDIDATES && (fiber = VG_(OSetGen_Next)(suspended)); i++)
        if ((!found || fiber->moment > found->moment) &&
            landing_run(fiber->top, fiber->frames, fiber->frames + fiber->count - 1, transfer))
            found = fiber;
    return found ? VG_(OSetGen_Remove)(suspended, &found->key) : NULL;
}

static void resume(Fiber *fiber)
{
    return_to_maker(extras_of(fiber)[0].run->maker);
    for (UInt i = 0; i < fiber->count; i++)
        transfers_resume_frame(&fiber->frames[i], i ? fiber->frames[i].edge->key.site : self->run->left_at,
                               extras_of(fiber)[i]);
    VG_(OSetGen_FreeNode)(suspended, fiber);
}

static void begin_fiber(Transfer transfer, ULong maker)
{
    Run *run = new_run(RUN_OF_FIBER, transfer.sp);
    run->maker = maker ? maker : self->run->number;
    has_fibers = true;
    return_to_maker(run->maker);
    transfer.site = is_call(&transfer) ? transfer.site : self->run->left_at;
    transfers_begin_run(run, transfer);
}

/* Recognises two moves that do not begin a fiber: alloca, which moves the stack pointer down, and a longjmp to a frame
 * that was never seen because it began during a rest. */
static bool stays_on_own_stack(const Transfer *transfer, Addr from)
{
    if (!is_on_own_stack(self->id, transfer->sp))
        return false;
    if (is_call(transfer))
        return transfer->sp < from && self->run->kind != RUN_OF_FIBER;
    Run *own = self->run;
    const Frame *last = self->cursor.top;
    for (; own->below; own = own->below)
        last = self->frames + own->first - 1;
    const Frame *first = self->frames + own->first;
    if (transfer->target == transfer->function->entry ||
        (last > first && transfer->sp + (is_jump_within(transfer) ? UNPUSHED : 0) <= first[1].sp))
        return false;
    return_to(own);
    return true;
}

/* The function that switches stacks continues on the new stack, where its frame may have been popped already. If so,
 * this restores the frame before following its call. */
static void follow_in_place(Transfer transfer)
{
    Function *caller = transfer.site->key.function;
    if (is_call(&transfer) && top_node()->key.function != caller)
        transfers_follow((Transfer){.site = &no_site,
                                    .function = caller,
                                    .target = transfer.site->key.back,
                                    .sp = transfer.sp + RETURN_ADDRESS_SIZE - UNPUSHED,
                                    .has_moved = true});
    transfers_follow(transfer);
}

void stacks_follow_move(Transfer transfer)
{
    Addr from = self->run->low = self->cursor.moved_from;
    self->cursor.moved_from = 0;
    transfer.has_moved = true;
    self->run->left_at = transfer.site;
    ULong maker = is_call(&transfer) ? 0 : transfers_maker_of_stack(transfer.sp);
    Run *run = maker ? NULL : landing_run(self->run, self->frames, self->cursor.top, &transfer);
    Fiber *fiber = run ? NULL : find_suspended(&transfer);
    if (fiber && (maker || transfer.sp == extras_of(fiber)[0].run->high)) {
        drop(fiber);
        fiber = NULL;
    }
    if (fiber) {
        resume(fiber);
        run = landing_run(self->run, self->frames, self->cursor.top, &transfer);
    }
    if (run)
        return_to(run);
    if (run || (!maker && stays_on_own_stack(&transfer, from)))
        follow_in_place(transfer);
    else
        begin_fiber(transfer, maker);
}

/* If the thread is already on a fiber, its own stack gets an empty run. That loses nothing, since no region can be open
 * on a stack that has not been seen. */
void stacks_begin_thread(Transfer transfer)
{
    Run *own = new_run(RUN_OF_THREAD, 0);
    if (is_on_own_stack(self->id, transfer.sp)) {
        transfers_begin_run(own, transfer);
        return;
    }
    own->low = UNKNOWN_SP;
    transfers_begin_run(own, (Transfer){.site = &no_site, .function = &no_function, .target = 1});
    begin_fiber(transfer, own->number);
}

void stacks_interrupt(Addr sp)
{
    self->run->low = self->cursor.moved_from ? self->cursor.moved_from : sp;
    self->enters_handler = true;
}

void stacks_begin_handler(Transfer transfer)
{
    Run *run = new_run(RUN_OF_HANDLER, transfer.sp);
    run->pending_below = self->cursor.pending;
    run->was_collecting = self->is_collecting;
    run->was_moving = self->cursor.moved_from != 0;
    self->cursor.moved_from = 0;
    self->enters_handler = false;
    self->is_collecting = plan.settings.begins_collecting;
    regions_touch_thread();
    regions_refresh();
    transfers_begin_run(run, transfer);
}

void stacks_end_handler(void)
{
    Run *run = self->run;
    while (run && run->kind != RUN_OF_HANDLER)
        run = run->below;
    if (!run)
        return;
    return_to(run);
    bool was_moving = run->was_moving;
    return_to(run->below);
    self->cursor.moved_from = was_moving ? self->run->low : 0;
}

void stacks_end_thread(void)
{
    while (self->run)
        transfers_leave();
    self->cursor = (Cursor){.top = self->cursor.top, .limit = self->cursor.limit, .pending = &no_site};
    self->enters_handler = false;
}
