#include "profgrind/dispatch.h"

#include "profgrind/allocators.h"
#include "profgrind/regions.h"
#include "profgrind/stacks.h"
#include "profgrind/tests.h"

enum { RECENT_EDGE_BITS = 15 };

/* A cache for sites that alternate between many edges. */
static Edge *recent_edges[1 << RECENT_EDGE_BITS];
static bool is_cursor_given;

static inline Cursor *cursor_in(Registers *registers)
{
    return (Cursor *)(registers + 1);
}

void dispatch_give_cursor(void)
{
    self->cursor.slots = top_node()->slots;
    VG_(set_shadow_regs_area)(self->id, 1, 0, sizeof self->cursor, (const UChar *)&self->cursor);
    is_cursor_given = true;
}

void dispatch_take_cursor(void)
{
    if (is_cursor_given)
        VG_(get_shadow_regs_area)(self->id, (UChar *)&self->cursor, 1, 0, sizeof self->cursor);
    is_cursor_given = false;
}

/* The `sp` of a frame that begins now. */
static inline Addr sp_of_frame(const Registers *registers)
{
    return stack_pointer(registers) - UNPUSHED;
}

static inline bool push(Cursor *cursor, Edge *edge, Addr sp, Addr back)
{
    Frame *frame = cursor->top + 1;
    if (UNLIKELY(*edge->callee_latest != edge->outer || cursor->moved_from || frame >= cursor->limit))
        return false;
    cursor->slots = edge->key.callee->slots;
    cursor->top = frame;
    edge->count++;
    frame_begin(frame, edge, sp, back, cursor->clock);
    return true;
}

/* The edge has led to this target before, so the target is in the callee's function. */
static inline bool take_edge(Cursor *cursor, Edge *edge, Addr target, Addr sp, Addr back, UWord stub)
{
    return LIKELY(edge && edge->target == target && edge->key.stub == stub) && push(cursor, edge, sp, back);
}

static inline void pop(Cursor *cursor, Frame *top)
{
    Edge *edge = top->edge;
    edge->inclusive += cursor->clock - top->began;
    *edge->caller_latest = top->caller_latest;
    cursor->top = top - 1;
}

/* Reuses a frame for a recursive tail call. Otherwise functions that jump to one another, as an interpreter's handlers
 * may, would pile up frames without end. */
static inline void fold(Cursor *cursor)
{
    Frame *top = cursor->top;
    if (!top->edge->may_fold || !top[-1].edge->may_fold || !top->exit || !top[-1].exit)
        return;
    Edge *edge = top->edge;
    pop(cursor, top);
    pop(cursor, top - 1);
    frame_begin(++cursor->top, edge, top->sp, top->back, cursor->clock);
}

static inline bool take_tail_edge(Cursor *cursor, Edge *edge, Addr target, Addr sp, UWord stub)
{
    const Frame *top = cursor->top;
    if (UNLIKELY(!edge || sp != top->sp || (edge->key.back && edge->key.back != top->back) ||
                 (!(edge->key.kind & EDGE_IS_ENTRY) && (top->edge->key.kind & EDGE_IS_TAIL))) ||
        !take_edge(cursor, edge, target, sp, top->back, stub))
        return false;
    fold(cursor);
    return true;
}

static inline bool take_any_edge(Cursor *cursor, const Site *site, Edge *edge, Addr target, Addr sp, UWord stub)
{
    return site->key.back ? take_edge(cursor, edge, target, sp, site->key.back, stub)
                          : take_tail_edge(cursor, edge, target, sp, stub);
}

static Edge *follow(Transfer transfer)
{
    if (transfer.function->is_stub) {
        if (transfer.stub)
            transfers_charge_stub(transfer.site, transfer.stub);
        self->cursor.pending = transfer.site;
        self->last_stub = transfer.stub;
        return NULL;
    }
    if (!self->cursor.moved_from)
        return transfers_follow(transfer);
    if (transfer.stub)
        transfers_charge_stub(transfer.site, transfer.stub);
    transfer.stub = 0;
    stacks_follow_move(transfer);
    return NULL;
}

static Edge *follow_with(Cursor *cursor, Transfer transfer)
{
    self->cursor = *cursor;
    Edge *edge = follow(transfer);
    self->cursor.slots = top_node()->slots;
    *cursor = self->cursor;
    return edge;
}

static __attribute__((noinline)) void find_edge(Cursor *cursor, Site *site, Addr target, Addr sp, UWord stub)
{
    Node *caller = frame_node(cursor->top);
    Function *function = code_function_at(target);
    UWord hash = (UWord)caller + ((UWord)site << 7) + (target << 17) + ((UWord)function->latest << 3) +
                 (site->key.back ? 0 : cursor->top->back << 11);
    Edge **recent = &recent_edges[hash * 0x9e3779b97f4a7c15 >> (64 - RECENT_EDGE_BITS)], *edge = *recent;
    if (!edge || edge->key.caller != caller || edge->key.site != site ||
        !take_any_edge(cursor, site, edge, target, sp, stub))
        edge = follow_with(cursor, (Transfer){site, function, target, sp, .stub = stub});
    if (!edge || edge->key.caller != caller || edge->key.site != site)
        return;
    edge->target = target;
    *recent = edge;
    if (site->slot)
        caller->slots[site->slot].edge = edge;
}

void dispatch_direct_call(Registers *registers, Site *site, Edge *edge)
{
    Cursor *cursor = cursor_in(registers);
    if (UNLIKELY(!edge) || !push(cursor, edge, sp_of_frame(registers), site->key.back))
        find_edge(cursor, site, site->key.target, sp_of_frame(registers), 0);
}

void dispatch_call(Registers *registers, Site *site, Addr target)
{
    Cursor *cursor = cursor_in(registers);
    Addr sp = sp_of_frame(registers);
    if (!take_edge(cursor, cursor->slots[site->slot].edge, target, sp, site->key.back, 0))
        find_edge(cursor, site, target, sp, 0);
}

void dispatch_jump(Registers *registers, Site *site, Addr target)
{
    Cursor *cursor = cursor_in(registers);
    Addr sp = sp_of_frame(registers);
    if (!take_tail_edge(cursor, cursor->slots[site->slot].edge, target, sp, 0))
        find_edge(cursor, site, target, sp, 0);
}

/* In the middle of a block, the stack pointer may not be up to date. */
void dispatch_fall(Registers *registers, Site *site, Addr target)
{
    Cursor *cursor = cursor_in(registers);
    Addr sp = cursor->top->sp == UNKNOWN_SP ? sp_of_frame(registers) : cursor->top->sp;
    if (!take_tail_edge(cursor, cursor->slots[site->slot].edge, target, sp, 0))
        find_edge(cursor, site, target, sp, 0);
}

void dispatch_stub(Registers *registers, UWord instructions, Addr target)
{
    Cursor *cursor = cursor_in(registers);
    Site *site = cursor->pending;
    Addr sp = sp_of_frame(registers);
    cursor->clock += instructions;
    if (!take_any_edge(cursor, site, cursor->slots[site->slot].edge, target, sp, instructions))
        find_edge(cursor, site, target, sp, instructions);
}

void dispatch_binding(Registers *registers, UWord instructions, Addr target)
{
    Cursor *cursor = cursor_in(registers);
    cursor->clock += instructions;
    follow_with(cursor, (Transfer){cursor->pending, code_function_at(target), target, sp_of_frame(registers),
                                   instructions, .has_pushed = true});
}

static inline bool returns_from(const Frame *frame, Addr target, Addr sp)
{
    return LIKELY(frame->exit == target) && LIKELY(target) && LIKELY(frame->sp + RETURN_ADDRESS_SIZE == sp);
}

static inline void return_from(Cursor *cursor, Frame *top)
{
    cursor->slots = frame_node(top - 1)->slots;
    cursor->moved_from = 0;
    pop(cursor, top);
}

static __attribute__((noinline)) void follow_return(Registers *registers, Site *site, Addr target)
{
    Cursor *cursor = cursor_in(registers);
    Addr sp = stack_pointer(registers);
    if (cursor->allocator_sp + RETURN_ADDRESS_SIZE == sp)
        allocators_on_return(registers, cursor, target);
    for (Frame *top = cursor->top; returns_from(top, target, sp); pop(cursor, top--))
        if (!(top->edge->key.kind & EDGE_IS_TAIL)) {
            return_from(cursor, top);
            return;
        }
    Function *function = code_function_at(target);
    follow_with(cursor,
                (Transfer){site, function, target, target == function->entry ? sp - UNPUSHED : sp, .is_return = true});
}

void dispatch_return(Registers *registers, Site *site, Addr target)
{
    Cursor *cursor = cursor_in(registers);
    Frame *top = cursor->top;
    if (LIKELY(returns_from(top, target, stack_pointer(registers)) && !(top->edge->key.kind & EDGE_IS_TAIL)))
        return_from(cursor, top);
    else
        follow_return(registers, site, target);
}

void dispatch_excluded(Registers *registers, const Place *place)
{
    self->cursor.top = cursor_in(registers)->top;
    frames_exclude(place, place->count);
}

void dispatch_benchmark(Registers *registers, LapBlock *block)
{
    self->cursor = *cursor_in(registers);
    if (block)
        tests_on_block(block);
    else
        tests_on_clock();
    regions_refresh();
    self->cursor.slots = top_node()->slots;
    *cursor_in(registers) = self->cursor;
}

void dispatch_count_deferred(void)
{
    const Block *block = self->cursor.deferred;
    self->cursor.deferred = NULL;
    if (!block)
        return;
    top_node()->slots[block->slot].count++;
    self->cursor.clock += block->key.instructions;
    for (const Place *place = block->places; place < block->places + block->place_count; place++)
        if (place_excludes(place))
            frames_exclude(place, place->count);
}

void dispatch_catch_up(Addr ip, Addr sp)
{
    Transfer transfer = {.site = &no_site, .function = code_function_at(ip), .target = ip, .sp = sp - UNPUSHED};
    regions_refresh();
    dispatch_count_deferred();
    if (!self->run) {
        stacks_begin_thread(transfer);
    } else if (self->enters_handler) {
        stacks_begin_handler(transfer);
    } else if (transfer.function != top_node()->key.function && !transfer.function->is_stub) {
        self->cursor.moved_from = self->cursor.moved_from ? self->cursor.moved_from : sp;
        stacks_follow_move(transfer);
    }
}
