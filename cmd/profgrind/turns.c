#include "profgrind/turns.h"

#include <stdatomic.h>

#include "pub_tool_threadstate.h"
#include "pub_tool_vkiscnums.h"

#include "profgrind/errands.h"
#include "profgrind/returns.h"
#include "profgrind/spins.h"
#include "profgrind/ties.h"
#include "profgrind/waits.h"

enum {
    SLICES_PER_TURN = 16, /* the time slices that a call runs before the other threads get one each */
    /* The length of a turn's last slice. It is not a round number, so that a loop which counts to a round number does
     * not end just after the other threads' turn, and look like spinning. */
    LAST_BLOCKS = 61803,
    PROBING_BLOCKS = 100, /* enough blocks for a spinning thread to leave its loop */
    FIRST_ENTRIES = 8,    /* how many entries of a region are steered before it is known to have helpers */
    SETTLING_TURNS = 400, /* for each thread; a pool's idle worker yields fewer times before it sleeps */
    MAX_PATIENCE = 1 << 16,
    MAX_RESETTLINGS = 16, /* in a row; a thread that makes system calls without end never settles */
    CHECKS_TO_PASS = 256, /* after that many */
    STALL_SECONDS = 1,    /* how long to wait for a thread that was expected to run */
};

/* Why a thread is held back from asking for the lock. */
typedef enum { FOR_NOTHING, FOR_SETTLING, FOR_CALLER, FOR_OTHERS } Reason;

typedef struct {
    _Atomic UInt reason; /* the futex on which it sleeps while it is held back */
    ULong since;         /* the value of `turns_taken` when its last turn ended */
    enum { SETTLES_NOT, SETTLES_BEFORE_CALL, SETTLES_IN_CALL } settling, has_settled;
    ULong entered_at; /* its clock at the last entry that was steered */
    UInt slices;      /* that it has run in a row */
    Long clock;       /* errands_clock() when its turn ended */
    ULong own_clock;
    Long unsettled; /* its instructions since it last waited, while another thread let it settle */
} Turn;

UWord turns_watch_entries;
static Turn *turns;
static UInt *entries_seen;
static Thread *releaser;
static _Atomic Int keeper; /* the ID of the thread whose release of the lock was skipped; or 0 */
static _Atomic ULong turns_taken;
static UInt held_back, settlers;
/* After the other threads fail to settle, this many attempts are skipped. The number doubles with each failure. */
static UInt patience, chances_to_pass;

void turns_init(void)
{
    turns = allocate(VG_N_THREADS * sizeof *turns);
    returns_init();
    entries_seen = allocate(plan.settings.region_count * sizeof *entries_seen);
}

static Turn *turn_of(const Thread *thread)
{
    return &turns[thread->id];
}

static void shorten_slice(UInt blocks)
{
    UInt left;
    VG_(get_shadow_regs_area)(self->id, (UChar *)&left, 0, SLICE_COUNTER, sizeof left);
    if ((Int)left > (Int)blocks)
        VG_(set_shadow_regs_area)(self->id, 0, SLICE_COUNTER, sizeof blocks, (const UChar *)&blocks);
}

static bool may_run(const Thread *thread)
{
    return !is_blocked(thread) && !turn_of(thread)->reason;
}

static bool are_others_awake(const Thread *own, bool counts_busy)
{
    EACH_THREAD (thread)
        if (thread != own && may_run(thread) && (counts_busy || turn_of(thread)->unsettled <= BUSY_INSTRUCTIONS))
            return true;
    return false;
}

static bool takes_chance(void)
{
    if (chances_to_pass == 0)
        return true;
    chances_to_pass--;
    return false;
}

/* The threads have seemed to settle. But one that seemed blocked may have made a system call that returned at once. */
static bool have_others_stirred(void)
{
    static UInt in_a_row, checks_to_pass;
    if (checks_to_pass > 0) {
        checks_to_pass--;
        return false;
    }
    returns_find();
    in_a_row = are_others_awake(self, false) ? in_a_row + 1 : 0;
    if (in_a_row == MAX_RESETTLINGS) {
        in_a_row = 0;
        checks_to_pass = CHECKS_TO_PASS;
    }
    return in_a_row > 0;
}

static bool is_steered(UInt region)
{
    return plan.regions[region].takes_helpers && (entries_seen[region] < FIRST_ENTRIES || ties_have_helped(region));
}

static void update_watching(void)
{
    turns_watch_entries = false;
    for (UInt i = 0; !turns_watch_entries && thread_count > 1 && i < plan.settings.region_count; i++)
        turns_watch_entries = plan.regions[i].kind == KIND_CALLS && is_steered(i);
}

/* A helper that is still held back from the previous call counts as awake too. */
void turns_on_opening(UInt region)
{
    if (thread_count == 1 || !is_steered(region))
        return;
    if (entries_seen[region] < FIRST_ENTRIES && ++entries_seen[region] == FIRST_ENTRIES)
        update_watching();
    Turn *turn = turn_of(self);
    if (turn->settling || !(held_back || are_others_awake(self, false) || have_others_stirred()) || !takes_chance())
        return;
    turn->settling = SETTLES_BEFORE_CALL;
    shorten_slice(0);
}

void turns_on_entry(Registers *registers, const RoleSet *roles)
{
    const Cursor *cursor = (const Cursor *)(registers + 1);
    const Frame *top = cursor->top;
    if (top->began != cursor->clock || turn_of(self)->entered_at == cursor->clock)
        return;
    turn_of(self)->entered_at = cursor->clock;
    for (const PlanRole *item = roles->items; item < roles->items + roles->plan.count; item++)
        if (stack_state_opens(top->edge->from, frame_node(top)->key.scope->key.state, item->region))
            turns_on_opening(item->region);
}

void turns_begin_thread(const Thread *started)
{
    *turn_of(started) = (Turn){0};
    update_watching();
    if (has_errands(self) && takes_chance())
        turn_of(self)->settling = SETTLES_IN_CALL;
}

static bool has_failed_to_settle(const Turn *turn)
{
    return turns_taken - turn->since > (ULong)SETTLING_TURNS * thread_count ||
           errands_clock() - turn->clock > 2L * BUSY_INSTRUCTIONS * thread_count;
}

static bool is_woken(const Thread *caller, const Thread *helper)
{
    (void)helper;
    return wait_of(caller)->waker;
}

/* valgrind's lock is not fair. On a busy machine, a helper could win it again and again, and finish before the caller
 * has had to wait. */
static bool is_owed_turn(const Thread *caller, const Thread *helper)
{
    return is_woken(caller, helper) ||
           (wait_of(caller)->kind == WAITS_NOT && may_run(caller) && turn_of(caller)->since < turn_of(helper)->since);
}

static bool must_hold_back(const Thread *thread, Reason reason)
{
    const Turn *turn = turn_of(thread);
    if (reason == FOR_CALLER)
        return has_caller_that(thread, is_owed_turn);
    if (reason == FOR_OTHERS)
        return turns_taken == turn->since && are_others_awake(thread, true);
    return !has_failed_to_settle(turn) && are_others_awake(thread, false);
}

static void let_in(Turn *turn)
{
    if (turn->reason == FOR_SETTLING) {
        chances_to_pass = patience = has_failed_to_settle(turn) ? VG_MIN(2 * patience + 1, MAX_PATIENCE) : 0;
        settlers--;
    }
    turn->reason = FOR_NOTHING;
    held_back--;
    call_system(__NR_futex, (UWord)&turn->reason, VKI_FUTEX_WAKE | VKI_FUTEX_PRIVATE_FLAG, 1, 0, 0);
}

/* Threads that wait for the others to settle are handled last, since any thread that is let in before them is awake
 * again. */
static void let_others_in(void)
{
    for (int pass = 0; held_back && pass < 2; pass++)
        EACH_THREAD (thread) {
            Reason reason = turn_of(thread)->reason;
            if (reason && (reason == FOR_SETTLING) == pass && !must_hold_back(thread, reason))
                let_in(turn_of(thread));
        }
}

void turns_open_all(void)
{
    EACH_THREAD (thread)
        if (turn_of(thread)->reason)
            let_in(turn_of(thread));
}

/* The thread that was expected to run has not done so, which shows that it was never woken. */
static void give_up_waiting(Turn *turn)
{
    let_in(turn);
    EACH_THREAD (thread)
        wait_of(thread)->waker = 0;
}

void turns_before_code(void)
{
    Turn *turn = turn_of(self);
    releaser = NULL;
    waits_end();
    if (turn->reason)
        give_up_waiting(turn);
    if (turn->has_settled && chances_to_pass == 0 && have_others_stirred())
        turn->settling = turn->has_settled;
    turn->has_settled = SETTLES_NOT;
    if (turn->settling || has_caller_that(self, is_woken))
        shorten_slice(0);
    else if (turn->slices == 0 && spins_resume(errands_clock() - turn->clock))
        shorten_slice(PROBING_BLOCKS);
    else if (turn->slices == SLICES_PER_TURN - 1)
        shorten_slice(LAST_BLOCKS);
}

void turns_expect_release(void)
{
    releaser = plan.settings.has_helpers && thread_count > 1 ? self : NULL;
}

void turns_end_thread(void)
{
    releaser = NULL;
    turns_taken++;
    if (turn_of(self)->reason)
        let_in(turn_of(self));
}

static bool keeps_turn(Turn *turn)
{
    if (!has_errands(self) || turn->settling || wait_of(self)->kind != WAITS_NOT)
        return false;
    if (++turn->slices == 1)
        spins_begin();
    else if (turn->slices == SLICES_PER_TURN / 2)
        spins_choose_frame();
    else if (turn->slices == SLICES_PER_TURN)
        spins_note_blocks();
    return turn->slices < SLICES_PER_TURN;
}

static Reason reason_to_hold_back(const Turn *turn)
{
    if (wait_of(self)->kind > POLLS)
        return FOR_NOTHING;
    return turn->settling ? FOR_SETTLING : has_errands(self) ? FOR_OTHERS : FOR_CALLER;
}

/* Returns whether the running thread keeps the lock. */
static bool keeps_lock(void)
{
    Turn *turn = turn_of(self);
    Wait *wait = wait_of(self);
    if (wait->kind == WAKES)
        return true;

    if (wait->kind == WAITS_NOT && self->cursor.has_paused && !turn->settling)
        wait->kind = POLLS;
    self->cursor.has_paused = false;
    errands_update(turn->settling != SETTLES_BEFORE_CALL);
    turns_watch_entries |= any_region_is_helped;
    return keeps_turn(turn);
}

static Turn *end_turn(void)
{
    Turn *turn = turn_of(self);
    Reason reason = reason_to_hold_back(turn);
    turn->since = ++turns_taken;
    turn->slices = 0;
    turn->has_settled = reason == FOR_SETTLING ? turn->settling : SETTLES_NOT;
    turn->settling = SETTLES_NOT;
    turn->clock = errands_clock();
    turn->unsettled += settlers ? (Long)(self->cursor.clock - turn->own_clock) : 0;
    turn->own_clock = self->cursor.clock;
    if (wait_of(self)->kind >= WAITS_ON_FUTEX && wait_of(self)->kind <= SLEEPS)
        turn->unsettled = 0;
    if (reason == FOR_NOTHING)
        return NULL;
    let_others_in();
    if (!must_hold_back(self, reason))
        return NULL;
    turn->reason = reason;
    held_back++;
    settlers += reason == FOR_SETTLING;
    return turn;
}

static void hold_back(Turn *turn)
{
    struct vki_timespec stall = {.tv_sec = STALL_SECONDS};
    for (UInt reason; (reason = turn->reason);) {
        ULong before = turns_taken;
        SysRes result = call_system(__NR_futex, (UWord)&turn->reason, VKI_FUTEX_WAIT | VKI_FUTEX_PRIVATE_FLAG, reason,
                                    (UWord)&stall, 0);
        if (sr_isError(result) && sr_Err(result) == TIMED_OUT && turns_taken == before)
            return;
    }
}

/* The linker substitutes these two for valgrind's own functions. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
void __real_vgModuleLocal_acquire_sched_lock(void *lock), __wrap_vgModuleLocal_acquire_sched_lock(void *lock);
void __real_vgModuleLocal_release_sched_lock(void *lock), __wrap_vgModuleLocal_release_sched_lock(void *lock);

void __wrap_vgModuleLocal_acquire_sched_lock(void *lock)
{
    if (keeper && keeper == VG_(gettid)()) {
        keeper = 0;
        return;
    }
    returns_note();
    __real_vgModuleLocal_acquire_sched_lock(lock);
}

void __wrap_vgModuleLocal_release_sched_lock(void *lock)
{
    bool is_expected = releaser && releaser == self;
    releaser = NULL;
    if (is_expected && keeps_lock()) {
        keeper = VG_(gettid)();
        return;
    }
    if (is_expected)
        returns_expect();
    Turn *turn = is_expected ? end_turn() : NULL;
    let_others_in();
    __real_vgModuleLocal_release_sched_lock(lock);
    if (turn)
        hold_back(turn);
}
/* NOLINTEND(bugprone-reserved-identifier) */
