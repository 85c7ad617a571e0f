#include "profgrind/frames.h"

#include "pub_tool_threadstate.h"

typedef struct Correction {
    struct Correction *next;
    Account *account;
    Cost cost;
} Correction;

Thread *self, **threads;
UInt thread_limit, thread_count;
static Edge *bottom_edge;
static Correction *spare_corrections;
static LIST(Extras *) spare_extras;

void frames_init(void)
{
    threads = allocate(VG_N_THREADS * sizeof *threads);
    Scope *scope = scope_of(first_stack_state, ambient_of((Ambient){.is_muted = true}));
    Node *node = graph_node((struct NodeKey){.function = &no_function, .scope = scope});
    bottom_edge = graph_edge((struct EdgeKey){.caller = node, .site = &no_site, .callee = node});
}

static void make_room(Thread *thread, UInt depth)
{
    if (depth > MAX_FRAMES)
        give_up("a thread has more than %d calls open; look for runaway recursion in the program", MAX_FRAMES);
    thread->frames = reserve(thread->frames, &thread->capacity, depth + 2, sizeof(Frame));
    thread->cursor.top = thread->frames + depth;
    thread->cursor.limit = thread->frames + VG_MIN(thread->capacity - 1, MAX_FRAMES + 1U);
}

static Thread *new_thread(ThreadId id)
{
    Thread *thread = VG_(calloc)("profgrind.thread", 1, sizeof *thread);
    *thread = (Thread){.id = id, .cursor.pending = &no_site, .is_collecting = plan.settings.begins_collecting};
    make_room(thread, 0);
    thread->frames[0] = (Frame){.sp = UNKNOWN_SP, .edge = bottom_edge};
    thread_limit = VG_MAX(thread_limit, id + 1);
    thread_count++;
    return thread;
}

void frames_choose_thread(ThreadId id)
{
    if (self && self->id == id)
        return;
    for (const Frame *frame = self ? self->cursor.top : NULL; self && frame > self->frames; frame--)
        *frame->edge->caller_latest = frame->caller_latest;
    self = threads[id] = threads[id] ? threads[id] : new_thread(id);
    for (const Frame *frame = self->frames + 1; frame <= self->cursor.top; frame++)
        *frame->edge->caller_latest = frame->edge->from;
}

void frames_free_thread(void)
{
    threads[self->id] = NULL;
    thread_count--;
    VG_(free)(self->markers);
    VG_(free)(self->test);
    VG_(free)(self->frames);
    VG_(free)(self);
    self = NULL;
}

bool frames_have_trait(UInt trait, UInt depth)
{
    for (const Frame *frame = self->cursor.top; frame > self->frames && depth-- > 0; frame--)
        if (function_is(frame_function(frame), trait))
            return true;
    return false;
}

Edge *frames_edge_to(struct EdgeKey key, Function *function, const StackState *state)
{
    key.caller = top_node();
    const StackState *from = stack_state_enter(key.caller->key.scope->key.state, key.site->place.fragment, false);
    bool begins_handler = state == handler_stack_state && key.site == &no_site;
    key.back = stack_state_opens_any(from, state) ? key.back : 0;
    struct NodeKey callee = key.caller->key;
    if (key.kind & EDGE_BORROWS)
        callee.borrower = shown_function(key.caller);
    else
        callee = (struct NodeKey){.outer = function == callee.function ? from : function->latest,
                                  .callers = begins_handler ? NULL : graph_chain(key.caller, from, function)};
    callee.function = function;
    callee.scope = scope_of(state, self->ambient);
    key.callee = graph_node(callee);
    return graph_edge(key);
}

Frame *frames_push(Edge *edge, Addr sp, Addr back)
{
    if (self->cursor.top + 1 >= self->cursor.limit)
        make_room(self, self->cursor.top - self->frames + 1);
    else
        self->cursor.top++;
    frame_begin(self->cursor.top, edge, sp, back, self->cursor.clock);
    return self->cursor.top;
}

Extras *frame_extras(Frame *frame)
{
    frame->exit = 0;
    if (!frame->extras)
        frame->extras = spare_extras.count ? spare_extras.items[--spare_extras.count] : allocate(sizeof(Extras));
    return frame->extras;
}

/* Whether the account's file shows the frame. A region of calls shows no frames above its entry, while a region that
 * the ambient opens shows them all. */
static bool shows(const Frame *frame, const Account *account)
{
    return frame->edge != bottom_edge && (account->is_timed || scope_holds(frame_node(frame)->key.scope, account));
}

static void correct(Frame *frame, Account *account, Cost cost)
{
    if (!shows(frame, account))
        return;
    Extras *extras = frame_extras(frame);
    Correction *correction = extras->ledger;
    while (correction && correction->account != account)
        correction = correction->next;
    if (!correction) {
        correction = spare_corrections ? spare_corrections : allocate(sizeof *correction);
        spare_corrections = correction->next;
        *correction = (Correction){.next = extras->ledger, .account = account};
        extras->ledger = correction;
    }
    for (UInt i = 0; i < COST_KINDS; i++)
        correction->cost.of[i] += cost.of[i];
}

/* The instructions ran in `scope`, but the clock will charge them to the frame's own scope. This records the difference
 * in the frame's ledger. */
static void correct_for_scope(Frame *frame, const Scope *scope, Long instructions)
{
    const Scope *own = frame_node(frame)->key.scope;
    if (scope == own || instructions == 0)
        return;
    for (UInt i = 0; i < own->counting; i++)
        if (!scope_counts(scope, own->accounts[i]))
            correct(frame, own->accounts[i], (Cost){{-instructions}});
    for (UInt i = 0; i < scope->counting; i++)
        if (!scope_counts(own, scope->accounts[i]))
            correct(frame, scope->accounts[i], (Cost){{instructions}});
}

/* Returns the clock as the frame's callers must see it: a signal handler's instructions do not count for the calls that
 * it interrupts. */
static ULong settle(Frame *frame, ULong clock)
{
    Long instructions = (Long)(clock - frame->began);
    frame->edge->inclusive += instructions;
    if (frame->exit)
        return clock;
    Extras *extras = frame->extras;
    bool is_handler = extras && extras->run && extras->run->kind == RUN_OF_HANDLER;
    for (Correction *correction; extras && (correction = extras->ledger);) {
        account_charge_edge(correction->account, frame->edge, 0, correction->cost);
        if (!is_handler)
            correct(frame - 1, correction->account, correction->cost);
        extras->ledger = correction->next;
        correction->next = spare_corrections;
        spare_corrections = correction;
    }
    if (!is_handler)
        correct_for_scope(frame - 1, frame_node(frame)->key.scope, instructions);
    return is_handler ? frame->began : clock;
}

Extras frames_pop(void)
{
    Frame *frame = self->cursor.top--;
    self->cursor.clock = settle(frame, self->cursor.clock);
    *frame->edge->caller_latest = frame->caller_latest;
    if (!frame->extras)
        return (Extras){0};
    Extras extras = *frame->extras;
    *frame->extras = (Extras){0};
    APPEND(spare_extras, frame->extras);
    frame->extras = NULL;
    if (extras.run)
        self->run = extras.run->below;
    return extras;
}

void frames_settle_all(void)
{
    EACH_THREAD (thread) {
        ULong clock = thread->cursor.clock;
        for (Frame *frame = thread->cursor.top; frame > thread->frames; frame--) {
            clock = settle(frame, clock);
            frame->began = thread->cursor.clock;
        }
    }
}

static void move_top_to(struct NodeKey node)
{
    Frame *top = self->cursor.top;
    top->exit = 0;
    top->began = self->cursor.clock = settle(top, self->cursor.clock);
    struct EdgeKey key = top->edge->key;
    key.callee = graph_node(node);
    key.stub = 0;
    top->edge = graph_edge(key);
}

void frames_replace_top(Function *function)
{
    struct NodeKey node = top_node()->key;
    node.function = function;
    node.outer = function->latest;
    move_top_to(node);
}

void frames_follow_ambient(void)
{
    struct NodeKey node = top_node()->key;
    if (node.scope->key.ambient == self->ambient || self->cursor.top == self->frames)
        return;
    node.scope = scope_of(node.scope->key.state, self->ambient);
    move_top_to(node);
}

void frames_exclude(const Place *place, Long instructions)
{
    static struct {
        const Scope *outer, *inner;
        const RoleSet *fragment;
    } last;
    Scope *scope = top_node()->key.scope;
    if (!scope->counting)
        return;
    if (last.outer != scope || last.fragment != place->fragment)
        last = (__typeof__(last)){scope, scope_in_fragment(scope, place->fragment), place->fragment};
    correct_for_scope(self->cursor.top, last.inner, instructions);
}

void frames_charge(Place *place, Cost cost)
{
    const Scope *scope = scope_in_fragment(top_node()->key.scope, place->fragment);
    accounts_charge_place(top_node(), place, 0, cost);
    for (UInt i = 0; i < scope->counting; i++)
        correct(self->cursor.top, scope->accounts[i], cost);
}
