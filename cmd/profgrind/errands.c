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
    bool has_timed_out; /* in a wait, so it may be polling */
    Long unanswered;    /* what others have done since that message, before it looks for an answer */
    struct Errand *older, *newer;
} Errand;

/* In rising order of how sure it is that the thread works for the errand. */
typedef enum {
    LEFT_RUNNING, /* it was started by a call that has ended; nothing of it counts, but all is in doubt */
    MAY_BE_WOKEN, /* by a message, or just before the call */
    WOKEN,
    STARTED,
} LoanKind;

typedef struct {
    Tie *tie;
    Errand *errand; /* NULL if it outlasts that */
    LoanKind kind;
} Loan;

typedef struct {
    LIST(Errand *) errands;
    LIST(Loan) loans;
    ULong booked; /* by its clock */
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

static const RoleSet *current_part(void)
{
    return code_part_at(top_node()->key.function, VG_(get_IP)(self->id));
}

const Scope *current_scope(void)
{
    return scope_in_part(top_node()->key.scope, current_part());
}

/* That of the place which the frame has got to. */
static const Standing *standing_in(const Frame *frame)
{
    return frame < self->cursor.top ? frame[1].edge->from
                                    : standing_enter(top_node()->key.scope->key.standing, current_part(), false);
}

static Loan *loan_to(const Thread *thread, const Account *owner)
{
    EACH (loan, worker_of(thread)->loans)
        if (loan->tie->key.owner == owner)
            return loan;
    return NULL;
}

/* `leader` may be NULL. */
static void lend(Thread *thread, Errand *errand, LoanKind kind, Tie *leader)
{
    Loan *loan = loan_to(thread, errand->owner);
    if (thread == errand->caller || (loan && loan->kind >= kind))
        return;
    Tie *tie = kind == STARTED ? tie_of_started(errand->owner) : tie_of(errand->owner, thread);
    tie->was_lent = true;
    tie->leader = leader && leader != tie ? leader : tie->leader;
    if (loan)
        *loan = (Loan){tie, errand, kind};
    else
        APPEND(worker_of(thread)->loans, ((Loan){tie, errand, kind}));
    thread->ambient_version = 0;
}

/* A thread that is started by one which was only woken is no surer than that one, and shares its tie. */
static void lend_to_all(Thread *thread, LoanKind kind)
{
    const Scope *scope = current_scope();
    EACH (errand, worker_of(self)->errands)
        if (scope_counts(scope, (*errand)->owner))
            lend(thread, *errand, kind, NULL);
    EACH (loan, worker_of(self)->loans) {
        if (kind == STARTED && (loan->kind == LEFT_RUNNING || scope_counts(scope, &loan->tie->account)))
            APPEND(worker_of(thread)->loans, *loan);
        else if (loan->errand && scope_counts(scope, &loan->tie->account))
            lend(thread, loan->errand, VG_MIN(kind, loan->kind), loan->tie);
    }
}

/* The parts of a function have no entry at which the other threads could come to rest. */
static void adopt_woken(Errand *errand)
{
    EACH_THREAD (thread)
        if (wait_of(thread)->waker == self->id && wait_of(thread)->kind == WAITS_ON_FUTEX)
            lend(thread, errand, MAY_BE_WOKEN, NULL);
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
    while (frame - 1 > self->frames && standing_is_inside(standing_in(frame - 1), owner->region))
        frame--;
    errand->depth = frame - self->frames;
    frame_extras(frame)->has_errand = true;
    if (!standing_is_inside(frame_node(frame)->key.scope->key.standing, owner->region))
        adopt_woken(errand);
}

static Errand *other_errand(const Account *owner, const Thread *helper)
{
    EACH_ERRAND(errand)
    if (errand->owner == owner && errand->caller != helper)
        return errand;
    return NULL;
}

/* A pool that is known to help may already be at work for another call. */
static void end_loan(Thread *thread, Loan *loan, bool is_kept)
{
    Account *owner = loan->tie->key.owner;
    const Wait *wait = wait_of(thread);
    bool is_idle = wait->has_waited || wait->kind == WAITS_ON_FUTEX || wait->kind == WAITS_ON_FILE;
    if (loan->kind == STARTED && !is_idle && is_kept)
        *loan = (Loan){tie_of_started(lasting_account(owner->region)), NULL, LEFT_RUNNING};
    else if (loan->kind == STARTED || !loan->tie->is_awaited || !(loan->errand = other_errand(owner, thread)))
        REMOVE(worker_of(thread)->loans, loan);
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
        Loan *loan = loan_to(thread, errand->owner);
        if (loan && loan->errand == errand)
            end_loan(thread, loan, is_kept);
    }
    VG_(free)(errand);
}

static bool is_open(const Errand *errand)
{
    const Frame *frame = self->frames + errand->depth;
    return errand->owner->is_timed || (frame <= self->cursor.top && frame->extras && frame->extras->has_errand &&
                                       standing_is_inside(standing_in(frame), errand->owner->region));
}

static bool is_in_own_call(const Scope *scope, const Account *owner)
{
    const Account *account = scope_account(scope, owner->region);
    return account && !account->owner;
}

static bool has_helper_at_work(const Errand *errand)
{
    EACH_THREAD (thread) {
        const Loan *loan = loan_to(thread, errand->owner);
        if (loan && loan->errand == errand && loan->kind >= WOKEN && !is_blocked(thread))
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

/* Whether the running thread may have found work by polling. The main thread gives work, and does not look for it. */
static bool may_poll(void)
{
    enum { MAIN_THREAD = 1 };
    const Wait *wait = wait_of(self);
    return self->id != MAIN_THREAD && (!wait->has_waited || wait->has_timed_out ||
                                       (Long)(self->cursor.clock - wait->ended_at) > BUSY_INSTRUCTIONS);
}

static void book_for(Errand *errand, ULong stretch, Long instructions)
{
    const Loan *loan = loan_to(self, errand->owner);
    if (loan && loan->kind == LEFT_RUNNING)
        return;
    Tie *tie = loan ? loan->tie : tie_of(errand->owner, self);
    bool is_woken = loan && loan->errand == errand && loan->kind == WOKEN;
    if (!loan)
        tally_add(&tie->unlent, stretch, instructions);
    if (is_woken && wait_of(errand->caller)->kind == POLLS)
        tie_await(tie);
    if (is_woken || (waits_blindly(errand) && (loan || may_poll())))
        tally_add(&tie->suspect, stretch, instructions);
    else if (errand->has_written && !tie->makes_calls && !tie->is_awaited && (loan || may_poll()))
        errand->unanswered += instructions;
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
    for (UInt i = worker->loans.count; i-- > 0;) {
        Loan *loan = &worker->loans.items[i];
        if (loan->kind == LEFT_RUNNING && wait_of(self)->has_waited)
            REMOVE(worker->loans, loan);
        else if (loan->kind == LEFT_RUNNING && !is_in_own_call(scope, loan->tie->key.owner))
            loan->tie->key.owner->doubtful += instructions;
    }
}

/* How long it has spun depends on the turns that it got, so its count is in doubt, whoever it waited for. */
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

bool is_caller_due(const Thread *thread)
{
    EACH (loan, worker_of(thread)->loans)
        if (loan->errand && wait_of(loan->errand->caller)->waker)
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
    lend_to_all(started, STARTED);
}

static void note_ended_wait(Account *owner)
{
    const Loan *loan = loan_to(self, owner);
    if (!is_in_own_call(top_node()->key.scope, owner))
        tie_await(loan ? loan->tie : tie_of(owner, self));
}

/* To unlock is to hand nothing over. */
static void on_wake(Thread *woken, bool is_sure)
{
    if (!plan.settings.has_helpers || wait_of(woken)->kind == WAITS_ON_LOCK)
        return;
    errands_update(true);
    lend_to_all(woken, WOKEN);
    ties_note_wake(woken, current_scope());
    if (!is_sure)
        return;
    EACH (errand, worker_of(woken)->errands)
        note_ended_wait((*errand)->owner);
    EACH (loan, worker_of(woken)->loans)
        if (loan->kind == STARTED)
            note_ended_wait(loan->tie->key.owner);
}

static void on_message(void)
{
    errands_update(true);
    EACH (errand, worker_of(self)->errands)
        (*errand)->has_written = true;
    EACH_THREAD (thread)
        if (wait_of(thread)->kind == WAITS_ON_FILE)
            lend_to_all(thread, MAY_BE_WOKEN);
}

/* The thread looks for an answer, so what others have done since its message may have been for it. */
static void doubt_unanswered(void)
{
    EACH (errand, worker_of(self)->errands) {
        (*errand)->owner->doubtful += (*errand)->unanswered;
        (*errand)->unanswered = 0;
    }
}

void errands_before_call(UInt number, const UWord *arguments)
{
    if (thread_count == 1)
        return;
    if (plan.settings.has_helpers && current_scope()->counting && waits_is_message(number, arguments))
        on_message();
    waits_before_call(number, arguments, on_wake);
    if (wait_of(self)->kind == WAITS_ON_FILE)
        doubt_unanswered();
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
    worker->loans.count = 0;
    spins_begin();
}

const AccountList *errands_with_loans(const AccountList *list)
{
    EACH (loan, worker_of(self)->loans)
        if (loan->kind != LEFT_RUNNING)
            list = account_list(&loan->tie->account, list);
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
    EACH (loan, worker_of(self)->loans)
        loan->errand = NULL;
}
