#include "profgrind/regions.h"

#include <stdatomic.h>

#include "profgrind/counts.h"
#include "profgrind/errands.h"
#include "profgrind/heap.h"
#include "profgrind/ties.h"

typedef struct {
    enum { KEEPS_ALL, NUMBERS_CALLS, KEEPS_NO_MORE } phase;
    Account void_account;
    Call *window;
    UInt open_members; /* on all threads, for KIND_ALL_THREADS */
    Call *spare;
} Region;

struct Call {
    UInt region;
    Account *account; /* NULL for a member's call that only holds a window open */
    Account own;
    Thread *thread;     /* NULL if it is the process's */
    ULong unnumbered;   /* how many calls of the region it covers that have no number yet */
    ULong number, last; /* the numbers of the first and the last call that it covers; or 0 */
    bool is_inherited;
    Call *next;          /* in its frame, its thread or the process */
    Call *older, *newer; /* among all that are open */
};

static Region *regions;
static UInt finished_regions;
static Call open_calls = {.older = &open_calls, .newer = &open_calls}, *process_calls;
static const AccountList *always_open; /* the accounts of whole-program and inherited regions */
static Account *inherited;
static Account *of_spawned_threads;
static ULong ambient_version = 1;
static bool is_started, was_ever_started;

static bool is_wanted(const PlanRegion *planned, ULong number)
{
    return !(planned->skip && number <= planned->skip) && !(planned->count && number > planned->skip + planned->count);
}

static Region *updated_region(UInt index)
{
    Region *region = &regions[index];
    const PlanRegion *planned = &plan.regions[index];
    ULong numbered = plan.board->numbered_calls[index];
    if (region->phase != NUMBERS_CALLS)
        return region;
    if (planned->count && numbered >= planned->skip + planned->count) {
        region->phase = KEEPS_NO_MORE;
        finished_regions++;
    } else if (!planned->count && numbered >= planned->skip && !planned->keeps_calls_apart) {
        region->phase = KEEPS_ALL;
    }
    return region;
}

void regions_init(void)
{
    regions = allocate(plan.settings.region_count * sizeof *regions);
    was_ever_started = is_started = plan.settings.begins_started;
    for (UInt i = 0; i < plan.settings.region_count; i++) {
        const PlanRegion *planned = &plan.regions[i];
        regions[i] =
            (Region){.phase = planned->skip || planned->count || planned->keeps_calls_apart ? NUMBERS_CALLS : KEEPS_ALL,
                     .void_account = {.region = i, .is_void = true}};
        if (planned->kind == KIND_PROGRAM && !plan.is_guest)
            always_open = account_list(lasting_account(i), always_open);
        updated_region(i);
    }
    inherited = allocate(plan.inherited.count * sizeof *inherited);
    for (UInt i = 0; i < plan.inherited.count; i++) {
        inherited[i] = (Account){.region = plan.inherited.items[i], .is_timed = true, .is_inherited = true};
        always_open = account_list(&inherited[i], always_open);
    }
}

/* The account for a call that needs none of its own; or NULL. */
static Account *settled_account(UInt index)
{
    Region *region = updated_region(index);
    if (region->phase == NUMBERS_CALLS || plan.regions[index].kind == KIND_TESTS)
        return NULL;
    return region->phase == KEEPS_ALL ? lasting_account(index) : &region->void_account;
}

/* Calls are reused, so that their scopes and nodes are reused too. The account is not cleared: frames that outlived a
 * window have left costs in its rows and its edges, and those cancel out at the next drain. */
static Call *new_call(UInt index, Thread *thread, Call **list)
{
    Region *region = &regions[index];
    Call *call = region->spare ? region->spare : allocate(sizeof *call);
    region->spare = call->next;
    call->own.region = index;
    call->own.is_timed = lasting_account(index)->is_timed;
    *call = (Call){.region = index,
                   .own = call->own,
                   .thread = thread,
                   .next = *list,
                   .older = open_calls.older,
                   .newer = &open_calls};
    return *list = call->older->newer = open_calls.older = call;
}

static void free_call(Call *call)
{
    call->older->newer = call->newer;
    call->newer->older = call->older;
    call->next = regions[call->region].spare;
    regions[call->region].spare = call;
}

static void give_numbers(Call *call)
{
    if (call->account != &call->own || !call->unnumbered)
        return;
    call->last = atomic_fetch_add(&plan.board->numbered_calls[call->region], call->unnumbered) + call->unnumbered;
    call->number = call->number ? call->number : call->last - call->unnumbered + 1;
    call->unnumbered = 0;
    const PlanRegion *planned = &plan.regions[call->region];
    if (is_wanted(planned, call->number) != is_wanted(planned, call->last) ||
        (planned->keeps_calls_apart && call->last != call->number))
        counts_notice(NOTICE_JOINED, call->region);
}

static bool is_kept(const Call *call)
{
    return is_wanted(&plan.regions[call->region],
                     call->number ? call->number : plan.board->numbered_calls[call->region]);
}

static bool is_apart(const Call *call)
{
    return plan.regions[call->region].keeps_calls_apart && call->number && !call->is_inherited;
}

#define EACH_OPEN_CALL(call) \
    for (Call *call = open_calls.newer; (call) != &open_calls; (call) = (call)->newer) /* NOLINT */

/* Removes a dropped call's blocks from the region's peak. Skipped calls come before kept ones, so all blocks so far can
 * be forgotten. If calls overlap, or the call is past `count`, that is not safe, and a notice is sent instead. */
static void drop_blocks(const Call *call)
{
    if (!plan.settings.counts_heap || !account_totals(&call->own).of[COST_BLOCKS])
        return;
    bool is_sure = call->number <= plan.regions[call->region].skip;
    EACH_OPEN_CALL (other)
        is_sure &= other == call || other->region != call->region || other->account != &other->own;
    if (is_sure)
        heap_forget(call->region);
    else
        counts_notice(NOTICE_UNSURE_PEAK, call->region);
}

static void drop(Call *call)
{
    drop_blocks(call);
    account_clear(&call->own);
}

/* Drops, writes or keeps the call's account, which must have been drained. Returns whether it was written as a separate
 * call. A call with no number was already open when counting started, and is kept or dropped like the last call that
 * ended. */
static bool hand_in(Call *call)
{
    give_numbers(call);
    if (!is_kept(call))
        drop(call);
    else if (is_apart(call))
        account_write(&call->own, (AccountEntry){.call = call->number});
    else
        account_move(lasting_account(call->region), &call->own);
    return is_kept(call) && is_apart(call);
}

static void drain(Call *call)
{
    if (call->own.is_timed)
        frames_settle_all();
    heap_drain();
    account_drain(&call->own);
    ties_judge(&call->own);
}

static void end_call(Call *call)
{
    give_numbers(call);
    /* A fiber's call may end on another thread than it began on. */
    if (call->account && call->thread)
        errands_end(call->account, call->own.is_timed ? call->thread : NULL,
                    call->account != &call->own || is_kept(call));
    if (call->account == &call->own) {
        drain(call);
        if (hand_in(call)) {
            *(AccountEntry *)counts_add(ENTRY_CALL_ENDED, sizeof(AccountEntry)) =
                (AccountEntry){call->region, .call = call->number};
            counts_send();
        }
        updated_region(call->region);
    }
    free_call(call);
}

static void count_call(Call *call)
{
    call->unnumbered += is_started;
    if (is_started && plan.regions[call->region].kind != KIND_TESTS)
        account_add_call(call->account, self->ambient->thread);
}

static void touch(Thread *thread)
{
    if (thread)
        thread->ambient_version = 0;
    else
        ambient_version++;
}

Call *regions_open_timed(UInt region, Thread *thread)
{
    Call *call = new_call(region, thread, thread ? &thread->calls : &process_calls);
    call->account = settled_account(region);
    call->account = call->account ? call->account : &call->own;
    count_call(call);
    touch(thread);
    return call;
}

static void unlist(Call *call)
{
    Call **link = call->thread ? &call->thread->calls : &process_calls;
    while (*link != call)
        link = &(*link)->next;
    *link = call->next;
    touch(call->thread);
}

void regions_close_timed(Call *call)
{
    unlist(call);
    end_call(call);
}

void regions_cancel_timed(Call *call)
{
    unlist(call);
    errands_end(call->account, call->thread, false);
    drain(call);
    drop(call);
    free_call(call);
}

void regions_take_spawned_threads(UInt region)
{
    of_spawned_threads = lasting_account(region);
    touch(NULL);
}

static void close_window(Region *region)
{
    regions_close_timed(region->window);
    region->window = NULL;
}

void regions_follow_windows(const RoleSet *roles)
{
    for (const PlanRole *item = roles->items; item < roles->items + roles->plan.count; item++) {
        Region *region = &regions[item->region];
        if ((item->roles & IS_TO) && region->window)
            close_window(region);
        if (!(item->roles & IS_FROM) || !is_started)
            continue;
        if (region->window)
            counts_notice(NOTICE_INTERLEAVED, item->region);
        else if (updated_region(item->region)->phase != KEEPS_NO_MORE)
            region->window = regions_open_timed(item->region, NULL);
    }
}

static void hold_window_open(UInt index, Call **calls)
{
    Region *region = updated_region(index);
    if (region->window) {
        count_call(region->window);
        counts_notice(NOTICE_INTERLEAVED, index);
    } else if (region->phase == KEEPS_NO_MORE) {
        return;
    } else {
        region->window = regions_open_timed(index, NULL);
    }
    region->open_members++;
    new_call(index, self, calls);
}

#define EACH_OPENED(item, roles, from, state) \
    for (const PlanRole *item = (roles)->items; (item) < (roles)->items + (roles)->plan.count; (item)++) /* NOLINT */ \
        if (((item)->roles & IS_MEMBER) && stack_state_opens(from, state, (item)->region))

const StackState *regions_open(const RoleSet *roles, const StackState *from, const StackState *state, Call **calls)
{
    EACH_OPENED (item, roles, from, state) {
        if (plan.regions[item->region].kind == KIND_ALL_THREADS) {
            hold_window_open(item->region, calls);
            continue;
        }
        Account *account = settled_account(item->region);
        if (!account) {
            Call *call = new_call(item->region, self, calls);
            account = call->account = &call->own;
            call->unnumbered = is_started;
        }
        if (account != lasting_account(item->region))
            state = stack_state_bind(state, account);
    }
    return state;
}

const StackState *regions_reopen(const RoleSet *roles, const StackState *from, const StackState *state,
                                 const Call *calls)
{
    EACH_OPENED (item, roles, from, state) {
        const Call *call = calls;
        while (call && call->region != item->region)
            call = call->next;
        if (call && call->account)
            state = stack_state_bind(state, call->account);
        else if (!call && regions[item->region].phase != KEEPS_ALL)
            state = stack_state_bind(state, &regions[item->region].void_account);
    }
    return state;
}

void regions_end_calls(Call *calls)
{
    for (Call *call; (call = calls);) {
        calls = call->next;
        if (!call->account && --regions[call->region].open_members == 0)
            close_window(&regions[call->region]);
        end_call(call);
    }
}

void regions_start(bool is_on)
{
    EACH_THREAD (thread) {
        const StackState *state = frame_node(thread->cursor.top)->key.scope->key.state;
        for (UInt i = 0; is_on && !was_ever_started && i < plan.settings.region_count; i++)
            if (stack_state_counts(state, i))
                counts_notice(NOTICE_ALREADY_OPEN, i);
    }
    was_ever_started |= is_on;
    is_started = is_on;
    touch(NULL);
}

bool regions_are_started(void)
{
    return is_started;
}

void regions_touch_thread(void)
{
    touch(self);
}

static const AccountList *with_accounts(const Call *calls, const AccountList *list)
{
    for (const Call *call = calls; call; call = call->next)
        list = call->account->is_void ? list : account_list(call->account, list);
    return list;
}

void regions_refresh(void)
{
    enum { MAIN_THREAD = 1 };
    if (self->ambient_version != ambient_version) {
        const AccountList *open =
            with_accounts(self->calls, with_accounts(process_calls, errands_with_assignments(always_open)));
        if (of_spawned_threads && self->id != MAIN_THREAD && !self->has_begun_test)
            open = account_list(of_spawned_threads, open);
        self->ambient = ambient_of((Ambient){.open = open,
                                             .thread = plan.settings.keeps_threads_apart ? self->id : 0,
                                             .is_muted = !is_started || !self->is_collecting});
        self->ambient_version = ambient_version;
    }
    frames_follow_ambient();
}

bool regions_are_finished(void)
{
    return finished_regions == plan.settings.region_count && open_calls.newer == &open_calls && !plan.inherited.count;
}

void regions_notice_counting(NoticeKind kind)
{
    const Scope *scope = top_node()->key.scope;
    for (UInt i = 0; i < scope->counting; i++)
        counts_notice(kind, scope->accounts[i]->region);
}

static const Call *call_with(const Account *account)
{
    EACH_OPEN_CALL (call)
        if (account == &call->own)
            return call;
    return NULL;
}

bool regions_will_keep(const Account *account)
{
    return !call_with(account) || is_kept(call_with(account));
}

ULong regions_number_apart(const Account *account)
{
    const Call *call = call_with(account);
    return call && is_apart(call) ? call->number : 0;
}

static void drain_all(bool is_final)
{
    errands_book_all();
    frames_settle_all();
    heap_drain();
    accounts_drain_all();
    ties_judge_all(is_final);
}

static void write_lasting_accounts(void)
{
    for (UInt i = 0; i < plan.settings.region_count; i++)
        account_write(lasting_account(i), (AccountEntry){0});
    for (UInt i = 0; i < plan.inherited.count; i++)
        account_write(&inherited[i], (AccountEntry){0});
}

void regions_report(void)
{
    drain_all(false);
    write_lasting_accounts();
}

void regions_report_all(void)
{
    drain_all(true);
    EACH_OPEN_CALL (call) {
        if (call->account == &call->own)
            hand_in(call);
        if (plan.regions[call->region].kind == KIND_WINDOW && !call->is_inherited)
            counts_notice(NOTICE_LEFT_OPEN, call->region);
    }
    write_lasting_accounts();
    for (UInt i = 0; i < plan.settings.region_count; i++)
        heap_report(i);
}

void regions_before_fork(void)
{
    EACH_OPEN_CALL (call)
        if (!call->thread || call->thread == self)
            give_numbers(call);
}

void regions_after_fork(void)
{
    drain_all(true);
    accounts_begin_anew();
    for (UInt i = 0; i < plan.settings.region_count; i++) {
        account_clear(lasting_account(i));
        heap_forget(i);
    }
    for (UInt i = 0; i < plan.inherited.count; i++)
        account_clear(&inherited[i]);
    EACH_OPEN_CALL (call) {
        account_clear(&call->own);
        call->unnumbered = 0;
        call->is_inherited = true;
    }
}
