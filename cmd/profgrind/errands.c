#include "profgrind/errands.h"

#include "pub_tool_threadstate.h"

#include "profgrind/spins.h"
#include "profgrind/ties.h"
#include "profgrind/waits.h"

typedef struct Errand {
    Account *owner;
    Thread *caller;
    UInt depth;         /* of the frame in which the region began; 0 if the ambient has opened it */
    bool has_written;   /* it has sent a message that another thread may read */
    bool has_message;   /* it or one of its helpers has sent one */
    bool has_timed_out; /* one of its waits has timed out, so it may be polling */
    struct Errand *older, *newer;
} Errand;

/* In rising order of certainty that the thread works for the errand. */
typedef enum {
    LEFT_RUNNING, /* started by a call that has ended; its work does not count, but is doubtful */
    MAY_BE_WOKEN, /* by a message, or just before the call */
    WOKEN,
    STARTED,
} AssignmentKind;

typedef struct {
    Tie *tie;
    Errand *errand; /* NULL if the assignment outlasts the errand */
    AssignmentKind kind;
} Assignment;

typedef struct {
    LIST(Errand *) errands;
    LIST(Assignment) assignments;
    ULong booked; /* the thread's clock when its instructions were last recorded */
} Worker;

static Worker *workers;
static Errand open_errands = {.older = &open_errands, .newer = &open_errands};
static Long booked_in_all;

#define EACH_ERRAND(errand) \
    for (Errand *errand = open_errands.newer; (errand) != &open_errands; (errand) = (errand)->newer) /* NOLINT */

void errands_init(void)
{
    workers = allocate(VG_N_THREADS * sizeof *workers);
    waits_init();
    spins_init();
    ties_init();
}

static Worker *worker_of(const Thread *thread)
{
    return &workers[thread->id];
}

static const RoleSet *current_fragment(void)
{
    return code_fragment_at(top_node()->key.function, VG_(get_IP)(self->id));
}

const Scope *current_scope(void)
{
    return scope_in_fragment(top_node()->key.scope, current_fragment());
}

/* The stack state at the instruction that the frame has reached. */
static const StackState *stack_state_in(const Frame *frame)
{
    return frame < self->cursor.top ? frame[1].edge->from
                                    : stack_state_enter(top_node()->key.scope->key.state, current_fragment(), false);
}

static Assignment *assignment_to(const Thread *thread, const Account *owner)
{
    EACH (assignment, worker_of(thread)->assignments)
        if (assignment->tie->key.owner == owner)
            return assignment;
    return NULL;
}

/* `leader` may be NULL. */
static void assign(Thread *thread, Errand *errand, AssignmentKind kind, Tie *leader)
{
    Assignment *assignment = assignment_to(thread, errand->owner);
    if (thread == errand->caller || (assignment && assignment->kind >= kind))
        return;
    Tie *tie = kind == STARTED ? tie_of_started(errand->owner) : tie_of(errand->owner, thread);
    tie->was_assigned = true;
    tie->leader = leader && leader != tie ? leader : tie->leader;
    if (assignment)
        *assignment = (Assignment){tie, errand, kind};
    else
        APPEND(worker_of(thread)->assignments, ((Assignment){tie, errand, kind}));
    thread->ambient_version = 0;
}

/* Assigns the thread to every errand that the running thread makes or helps. A thread that a helper starts copies the
 * helper's assignment, so it has the same certainty and the same tie. */
static void assign_to_all(Thread *thread, AssignmentKind kind)
{
    const Scope *scope = current_scope();
    EACH (errand, worker_of(self)->errands)
        if (scope_counts(scope, (*errand)->owner))
            assign(thread, *errand, kind, NULL);
    EACH (assignment, worker_of(self)->assignments) {
        if (kind == STARTED && (assignment->kind == LEFT_RUNNING || scope_counts(scope, &assignment->tie->account)))
            APPEND(worker_of(thread)->assignments, *assignment);
        else if (assignment->errand && scope_counts(scope, &assignment->tie->account))
            assign(thread, assignment->errand, VG_MIN(kind, assignment->kind), assignment->tie);
    }
}

/* A fragment has no entry before which the other threads could settle (see turns.h). So a thread that was woken just
 * before the fragment began may be working for it. */
static void adopt_woken(Errand *errand)
{
    EACH_THREAD (thread)
        if (wait_of(thread)->waker == self->id && wait_of(thread)->kind == WAITS_ON_FUTEX)
            assign(thread, errand, MAY_BE_WOKEN, NULL);
}

static void open_errand(Account *owner)
{
    Errand *errand = VG_(malloc)("profgrind.errand", sizeof *errand);
    *errand = (Errand){owner, self, .older = open_errands.older, .newer = &open_errands};
    errand->older->newer = open_errands.older = errand;
    APPEND(worker_of(self)->errands, errand);
    tie_of(owner, self)->makes_calls = true;
    if (owner->is_timed)
        return;
    Frame *frame = self->cursor.top;
    while (frame - 1 > self->frames && stack_state_is_inside(stack_state_in(frame - 1), owner->region))
        frame--;
    errand->depth = frame - self->frames;
    frame_extras(frame)->has_errand = true;
    if (!stack_state_is_inside(frame_node(frame)->key.scope->key.state, owner->region))
        adopt_woken(errand);
}

static Errand *other_errand(const Account *owner, const Thread *helper)
{
    EACH_ERRAND(errand)
    if (errand->owner == owner && errand->caller != helper)
        return errand;
    return NULL;
}

/* A thread of a pool that is known to help moves on to another open call, for which it may already be working. */
static void end_assignment(Thread *thread, Assignment *assignment, bool is_kept)
{
    Account *owner = assignment->tie->key.owner;
    const Wait *wait = wait_of(thread);
    bool is_idle = wait->has_waited || wait->kind == WAITS_ON_FUTEX || wait->kind == WAITS_ON_FILE;
    if (assignment->kind == STARTED && !is_idle && is_kept)
        *assignment = (Assignment){tie_of_started(lasting_account(owner->region)), NULL, LEFT_RUNNING};
    else if (assignment->kind == STARTED || !assignment->tie->is_awaited ||
             !(assignment->errand = other_errand(owner, thread)))
        REMOVE(worker_of(thread)->assignments, assignment);
    thread->ambient_version = 0;
}

static void close_errand(Errand *errand, bool is_kept)
{
    Errand **listed = worker_of(errand->caller)->errands.items;
    while (*listed != errand)
        listed++;
    REMOVE(worker_of(errand->caller)->errands, listed);
    errand->older->newer = errand->newer;
    errand->newer->older = errand->older;
    EACH_THREAD (thread) {
        Assignment *assignment = assignment_to(thread, errand->owner);
        if (assignment && assignment->errand == errand)
            end_assignment(thread, assignment, is_kept);
    }
    VG_(free)(errand);
}

static bool is_open(const Errand *errand)
{
    const Frame *frame = self->frames + errand->depth;
    return errand->owner->is_timed || (frame <= self->cursor.top && frame->extras && frame->extras->has_errand &&
                                       stack_state_is_inside(stack_state_in(frame), errand->owner->region));
}

static bool is_in_own_call(const Scope *scope, const Account *owner)
{
    const Account *account = scope_account(scope, owner->region);
    return account && !account->owner;
}

static bool has_helper_at_work(const Errand *errand)
{
    EACH_THREAD (thread) {
        const Assignment *assignment = assignment_to(thread, errand->owner);
        if (assignment && assignment->errand == errand && assignment->kind >= WOKEN && !is_blocked(thread))
            return true;
    }
    return false;
}

/* Whether the caller waits in a way that will not show who has ended the wait. */
static bool waits_blindly(const Errand *errand)
{
    WaitKind kind = wait_of(errand->caller)->kind;
    return (kind == POLLS && !has_helper_at_work(errand)) || kind == SLEEPS ||
           (kind == WAITS_ON_FILE && errand->has_written) ||
           ((kind == WAITS_ON_FILE || kind == WAITS_ON_FUTEX) && errand->has_timed_out);
}

/* Whether the running thread may have found work by polling. The main thread is assumed to hand out work, and never to
 * poll for it. */
static bool may_poll(void)
{
    enum { MAIN_THREAD = 1 };
    const Wait *wait = wait_of(self);
    return self->id != MAIN_THREAD && (!wait->has_waited || wait->has_timed_out ||
                                       (Long)(self->cursor.clock - wait->ended_at) > BUSY_INSTRUCTIONS);
}

static void book_for(Errand *errand, ULong stretch, Long instructions)
{
    const Assignment *assignment = assignment_to(self, errand->owner);
    if (assignment && assignment->kind == LEFT_RUNNING)
        return;
    Tie *tie = assignment ? assignment->tie : tie_of(errand->owner, self);
    bool is_woken = assignment && assignment->errand == errand && assignment->kind == WOKEN;
    if (!assignment)
        add_once(&tie->unassigned, stretch, instructions);
    if (is_woken && wait_of(errand->caller)->kind == POLLS)
        tie_await(tie);
    if (is_woken || (waits_blindly(errand) && (assignment || may_poll())))
        add_once(&tie->suspect, stretch, instructions);
}

static void book(void)
{
    static ULong stretch;
    Worker *worker = worker_of(self);
    Long instructions = (Long)(self->cursor.clock - worker->booked);
    worker->booked = self->cursor.clock;
    if (instructions <= 0)
        return;
    booked_in_all += instructions;
    stretch++;
    const Scope *scope = top_node()->key.scope;
    EACH_ERRAND(errand)
    if (errand->caller != self && !is_in_own_call(scope, errand->owner))
        book_for(errand, stretch, instructions);
    for (UInt i = worker->assignments.count; i-- > 0;) {
        Assignment *assignment = &worker->assignments.items[i];
        if (assignment->kind == LEFT_RUNNING && wait_of(self)->has_waited)
            REMOVE(worker->assignments, assignment);
        else if (assignment->kind == LEFT_RUNNING && !is_in_own_call(scope, assignment->tie->key.owner))
            assignment->tie->key.owner->doubtful += instructions;
    }
}

/* How long a thread spins depends on the turns that it got, so its count is doubtful, whichever thread it waited
 * for. */
static void doubt_spinning(const Thread *thread)
{
    Spin spin = spins_outcome(thread);
    EACH (errand, worker_of(thread)->errands) {
        (*errand)->owner->doubtful += spin.others;
        (*errand)->owner->spun += spin.own;
    }
}

void errands_update(bool opens)
{
    Worker *worker = worker_of(self);
    book();
    doubt_spinning(self);
    for (UInt i = worker->errands.count; i-- > 0;)
        if (!is_open(worker->errands.items[i]))
            close_errand(worker->errands.items[i], true);
    const Scope *scope = current_scope();
    for (UInt i = 0; opens && self->run && i < scope->counting; i++) {
        Account *account = scope->accounts[i];
        bool needs_errand = plan.regions[account->region].takes_helpers && !account->owner && !account->is_inherited;
        EACH (errand, worker->errands)
            needs_errand &= (*errand)->owner != account;
        if (needs_errand)
            open_errand(account);
    }
}

bool has_errands(const Thread *thread)
{
    return worker_of(thread)->errands.count > 0;
}

bool has_caller_that(const Thread *thread, CallerTest *test)
{
    EACH (assignment, worker_of(thread)->assignments)
        if (assignment->errand && test(assignment->errand->caller, thread))
            return true;
    return false;
}

Long errands_clock(void)
{
    return booked_in_all;
}

void errands_begin_thread(Thread *started)
{
    waits_begin_thread(started);
    ties_begin_thread(started);
    worker_of(started)->booked = 0;
    if (!plan.settings.has_helpers)
        return;
    errands_update(true);
    assign_to_all(started, STARTED);
}

static Tie *own_tie(Account *owner)
{
    const Assignment *assignment = assignment_to(self, owner);
    return assignment ? assignment->tie : tie_of(owner, self);
}

static void note_ended_wait(Account *owner)
{
    if (!is_in_own_call(top_node()->key.scope, owner))
        tie_await(own_tie(owner));
}

/* Releasing a lock hands over no work, so waking a thread that waits for a lock assigns nothing. */
static void on_wake(Thread *woken, bool is_sure)
{
    if (!plan.settings.has_helpers || wait_of(woken)->kind == WAITS_ON_LOCK)
        return;
    errands_update(true);
    assign_to_all(woken, WOKEN);
    ties_note_wake(woken, current_scope());
    if (!is_sure)
        return;
    EACH (errand, worker_of(woken)->errands)
        note_ended_wait((*errand)->owner);
    EACH (assignment, worker_of(woken)->assignments)
        if (assignment->kind == STARTED)
            note_ended_wait(assignment->tie->key.owner);
}

static bool has_open_errands(void)
{
    return open_errands.newer != &open_errands;
}

/* A message may answer any open call. It may also be a request to any thread that waits on a file. */
static void on_message(void)
{
    errands_update(true);
    const Scope *scope = current_scope();
    EACH_ERRAND(errand)
    if (errand->caller != self && !is_in_own_call(scope, errand->owner))
        own_tie(errand->owner)->has_sent = true;
    EACH (errand, worker_of(self)->errands)
        if (scope_counts(scope, (*errand)->owner))
            (*errand)->has_written = (*errand)->has_message = true;
    EACH (assignment, worker_of(self)->assignments)
        if (assignment->errand && scope_counts(scope, &assignment->tie->account))
            assignment->errand->has_message = true;
    EACH_THREAD (thread)
        if (wait_of(thread)->kind == WAITS_ON_FILE)
            assign_to_all(thread, MAY_BE_WOKEN);
}

/* A thread that asks for a message just after it was sent gets it, as one that was already waiting does. Which of the
 * two happens is chance. */
static void on_listening(void)
{
    errands_update(true);
    const Scope *scope = current_scope();
    EACH (errand, worker_of(self)->errands)
        (*errand)->owner->has_listened |= scope_counts(scope, (*errand)->owner);
    EACH (assignment, worker_of(self)->assignments)
        if (assignment->kind >= WOKEN && scope_counts(scope, &assignment->tie->account))
            assignment->tie->key.owner->has_listened = true;
    EACH_ERRAND(errand)
    if (errand->has_message && !assignment_to(self, errand->owner))
        assign(self, errand, MAY_BE_WOKEN, NULL);
}

void errands_before_call(UInt number, const UWord *arguments)
{
    if (thread_count == 1)
        return;
    bool follows_messages = plan.settings.has_helpers && (has_open_errands() || current_scope()->counting);
    if (follows_messages && waits_is_message(number, arguments))
        on_message();
    waits_before_call(number, arguments, on_wake);
    if (follows_messages && wait_of(self)->kind == WAITS_ON_FILE && waits_for_message(number, arguments))
        on_listening();
}

void errands_after_call(SysRes result)
{
    WaitKind kind = wait_of(self)->kind;
    waits_after_call(result);
    EACH (errand, worker_of(self)->errands)
        (*errand)->has_timed_out |= (kind == WAITS_ON_FUTEX || kind == WAITS_ON_FILE) && wait_of(self)->has_timed_out;
}

void errands_end_thread(bool is_real)
{
    Worker *worker = worker_of(self);
    if (is_real) {
        book();
        doubt_spinning(self);
        waits_end_thread(on_wake);
    }
    while (worker->errands.count)
        close_errand(worker->errands.items[0], true);
    worker->assignments.count = 0;
    spins_begin();
}

const AccountList *errands_with_assignments(const AccountList *list)
{
    EACH (assignment, worker_of(self)->assignments)
        if (assignment->kind != LEFT_RUNNING)
            list = account_list(&assignment->tie->account, list);
    return list;
}

void errands_end(const Account *account, const Thread *thread, bool is_kept)
{
    for (Errand *errand = open_errands.newer, *next; errand != &open_errands; errand = next) {
        next = errand->newer;
        if (errand->owner != account || (thread && errand->caller != thread))
            continue;
        doubt_spinning(errand->caller);
        close_errand(errand, is_kept);
    }
}

void errands_book_all(void)
{
    if (self)
        book();
    EACH_THREAD (thread)
        doubt_spinning(thread);
}

void errands_after_fork(void)
{
    EACH (assignment, worker_of(self)->assignments)
        assignment->errand = NULL;
}
